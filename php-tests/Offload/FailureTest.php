<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Php;

/** What the caller learns of a task's exception. */
final class FailureTest extends OffloadTestCase
{
    private const CLASSES = <<<'PHP'
        <?php
        enum Severity { case High; }
        final class Connection {
            public function __construct(public PDO $pdo, public mixed $socket, public string $name) {}
            public function __destruct() { isset($GLOBALS['isCaller']) && print "destructed\n"; }
        }
        abstract class Base extends RuntimeException {
            private string $secret = 'default';
            public function secret(): string { return $this->secret; }
            public function keep(string $secret): static { $this->secret = $secret; return $this; }
        }
        #[AllowDynamicProperties]
        class Detailed extends Base {
            private int $secret = 1;
            public int $neverSet;
            public function __construct(
                public readonly Severity $severity = Severity::High,
                public readonly ?Generator $rows = null,
                public readonly array $context = [],
                public readonly ?object $subject = null,
                ?Throwable $previous = null,
            ) {
                parent::__construct('detailed', 7, $previous);
            }
        }
        abstract class Between extends Detailed {}
        final class Streaming extends Between {
            public function __construct(public readonly Generator $required) { parent::__construct(context: [1]); }
        }
        final class Touchy { public function __wakeup(): void { throw new LogicException('not here'); } }
        PHP;

    public function testEveryPropertyThatCanCrossArrives(): void
    {
        $php = $this->failing(<<<'PHP'
            $e = failure(function () {
                $context = ['at' => new DateTimeImmutable('2020-02-03 UTC'), 'input' => STDIN];
                $cause = (new Detailed())->keep('inner');
                $e = new Detailed(rows: (fn () => yield)(), context: $context, previous: $cause);
                $e->added = 'dynamic';
                throw $e->keep('outer');
            });
            show(fn () => [$e::class, $e->getCode(), $e->severity === Severity::High, $e->rows, $e->added]);
            show(fn () => [$e->context['at']->format('c'), $e->context['input'], isset($e->neverSet)]);
            show(fn () => [$e->secret(), $e->getPrevious()->secret()]);
            PHP);

        self::assertPrints(<<<'TEXT'
            ["Detailed",7,true,null,"dynamic"]
            ["2020-02-03T00:00:00+00:00",null,false]
            ["outer","inner"]
            TEXT, $php);
    }

    public function testAMessageThatIsNoStringArrivesAsGetMessageGivesIt(): void
    {
        $php = $this->failing(<<<'PHP'
            final class Loose extends Exception { function __construct($message) { $this->message = $message; } }
            final class Lazy { function __toString() { return 'made late'; } }
            show(fn () => run(fn () => throw new Loose(404)));
            show(fn () => failure(fn () => throw new Loose(new Lazy()))->getMessage());
            show(fn () => failure(fn () => throw new Loose(new stdClass()))->getMessage());
            PHP);

        self::assertPrints("AsyncException: Async task failed: [Loose] 404\n\"made late\"\n\"\"", $php);
    }

    public function testAFatalErrorAsTheWorkerEndsIsShown(): void
    {
        $php = $this->script('run(fn () => register_shutdown_function(fn () => eval("class self {}")));');

        self::assertPrints('%AFatal error: Cannot use %cself%c as %a', $php);
    }

    /** @requires extension pdo_sqlite */
    public function testAnObjectArrivesWithoutWhatCannotCross(): void
    {
        $php = $this->failing(<<<'PHP'
            $e = failure(fn () => throw new Detailed(subject: new Connection(new PDO('sqlite::memory:'), STDIN, 'db')));
            show(fn () => [$e->subject->name, $e->subject->socket]);
            show(fn () => $e->subject->pdo->query('SELECT 1'));
            PHP);

        self::assertPrints("[\"db\",null]\nError: PDO object is %s", $php);
    }

    public function testNoPropertyIsLeftUninitialised(): void
    {
        $php = $this->failing(<<<'PHP'
            $e = failure(fn () => throw new Streaming((fn () => yield)()));
            show(fn () => [$e::class, $e->getMessage(), $e->context]);
            $e = failure(fn () => throw new Detailed(context: [2], subject: new Touchy()));
            show(fn () => [$e->subject, $e->context]);
            PHP);

        self::assertPrints("[\"Detailed\",\"detailed\",[1]]\n[null,[2]]", $php);
    }

    private function failing(string $code): Php
    {
        $file = $this->directory->write('classes.php', self::CLASSES);
        return $this->script(<<<'PHP'
            function failure(Closure $task): Throwable {
                try {
                    run($task);
                } catch (OxPHP\Async\AsyncException $e) {
                    $GLOBALS['isCaller'] = true;
                    return $e->getPrevious();
                }
            }
            PHP . $code)->ini(['voltaic.worker_bootstrap' => $file, 'auto_prepend_file' => $file]);
    }
}
