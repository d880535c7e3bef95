<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Php;

/** The objects that Voltaic\offload() copies, by the rules of serialize(). */
final class CopiesTest extends OffloadTestCase
{
    private const CLASSES = <<<'PHP'
        <?php
        enum Size: int { case Small = 1; }
        class Base { private $own = 'base'; protected ?int $typed = 1; function own($to) { $this->own = $to; } }
        #[AllowDynamicProperties]
        class Node extends Base { private $own = 'node'; public ?int $typed = 2; public $next; public int $unset; }
        class Sleepy {
            public $woken = 0, $cache = 'default';
            function __construct(protected $kept) { $this->cache = STDIN; }
            function __sleep() { return ['kept', 'woken']; }
            function __wakeup() { $this->woken++; }
        }
        class Packed {
            public $woken = 0;
            function __construct(public $inner) {}
            function __serialize() { return [$this->inner, 'count' => $this->woken]; }
            function __unserialize($data) { [0 => $this->inner, 'count' => $this->woken] = $data; $this->woken++; }
        }
        class Hooked {
            public static Closure $hook;
            function __serialize() { return (self::$hook)(); }
        }
        class Fussy {
            function __construct(public $inner = null) {}
            function __wakeup() { throw new DomainException('not here'); }
            function __destruct() { echo "destructed\n"; }
        }
        PHP;

    public function testSeededGraphsArriveAsUnserializeWouldMakeThem(): void
    {
        $php = $this->copying(<<<'PHP'
            function anything(int $depth, array &$made): mixed {
                $inner = function () use ($depth, &$made) { return anything($depth - 1, $made); };
                $kind = $depth > 0 ? mt_rand(0, 9) : mt_rand(0, 1);
                if ($kind === 2) {
                    $made[] = $node = new Node();
                    $node->next = $inner();
                    $node->own($inner());
                    mt_rand(0, 2) || $node->{mt_rand(0, 1) ? 'added' : 7} = $inner();
                    mt_rand(0, 2) || $node->unset = &$node->typed;
                    return $node;
                }
                if ($kind === 3) {
                    $list = [$inner(), 'k' => mt_rand()];
                    $list[5] = &$list['k'];
                    return $list;
                }
                return match ($kind) {
                    0 => [null, 1.5, 'text', Size::Small, Random\Engine\Mt19937::class, []][mt_rand(0, 5)],
                    1 => $made ? $made[array_rand($made)] : mt_rand(),
                    4 => $made[] = (object) ['a' => $inner(), 'b' => $inner()],
                    5 => $made[] = new Sleepy($inner()),
                    6 => $made[] = new Packed($inner()),
                    7 => $made[] = new ArrayObject([$inner(), $inner()]),
                    8 => $made[] = new DateTimeImmutable('@' . mt_rand()),
                    9 => $made[] = SplFixedArray::fromArray([$inner(), $inner()]),
                };
            }
            mt_srand(3);
            for ($i = 0; $i < 300; $i++) {
                $made = [];
                $value = [anything(5, $made), anything(2, $made)];
                $expected = serialize(unserialize(serialize(unserialize(serialize($value)))));
                serialize(there($value)) === $expected || print "differs at $i: $expected\n";
            }
            echo 'done';
            PHP);

        self::assertPrints('done', $php);
    }

    public function testIdentityAndCyclesHoldAcrossCapturesAndSharedObjectsStayShared(): void
    {
        $php = $this->copying(<<<'PHP'
            [$node, $counter, $loop] = [new Node(), new OxPHP\Shared\Counter(), []];
            $node->next = ['node' => $node, 'counter' => $counter];
            $loop['self'] = &$loop;
            $again = $node;
            show(fn () => Voltaic\offload(function () use ($node, $again, $loop) {
                $node->next['counter']->add();
                $loop['self']['mark'] = 1;
                return [$node === $again, $node->next['node'] === $node, $loop['self']['self']['mark']];
            })->await());
            show(fn () => $counter->get());
            $node->unset = &$node->typed;
            $copy = there($node);
            $alias = &$copy->typed;
            show(function () use (&$alias) { $alias = null; });
            $failure = there([new PDOException('failed')])[0];
            show(fn () => [$failure->getMessage(), $failure->getLine() > 0]);
            $loop = $node->next = $copy->next = null; // PHP frees no cycles as it ends.
            PHP);

        self::assertPrints(<<<'TEXT'
            [true,true,1]
            1
            TypeError: Cannot assign null to reference held by property Node::$unset of type int
            ["failed",true]
            TEXT, $php);
    }

    public function testWhatCannotCrossIsRefusedWithItsPath(): void
    {
        $php = $this->copying(<<<'PHP'
            $node = new Node();
            $node->own(['rows' => (object) ['open' => (fn () => yield)()]]);
            show(fn () => there([$node]));
            show(fn () => there(new Packed(STDIN)));
            show(fn () => there([new WeakMap()]));
            show(fn () => there([new LimitIterator(new EmptyIterator())]));
            Hooked::$hook = fn () => throw new LogicException('Do not copy me');
            show(fn () => there(['at' => new Hooked()]));
            for ($i = 0, $chain = null; $i < 5000; $i++) {
                $chain = (object) ['next' => $chain];
                $i === 4000 && show(fn () => is_object(there($chain)));
            }
            show(fn () => there($chain));
            PHP);

        self::assertPrints(<<<'TEXT'
            AsyncException: %s an object of class Generator at [0]->own['rows']->open
            AsyncException: %s a resource at [0]
            AsyncException: %s an object of class WeakMap at [0]
            AsyncException: %s an object of class LimitIterator at [0]
            AsyncException: %s an object of class Hooked (Do not copy me) at ['at']
            true
            AsyncException: %s more than 4096 levels deep at ->next->next->next...->next->next->next
            TEXT, $php);
    }

    public function testAnObjectsOwnCodeMayChangeTheValueSuspendOrThrow(): void
    {
        $php = $this->copying(<<<'PHP'
            $node = new Node();
            $node->next = [new Hooked(), str_repeat('x', 3), new Node()];
            Hooked::$hook = function () use ($node): array {
                $node->next = null;
                Amp\delay(0);
                gc_collect_cycles();
                return ['key' . mt_rand(1, 1) => 1];
            };
            show(fn () => Voltaic\offload(fn () => [$node->next[0]->key1, $node->next[1]])->await());
            $fussy = new Fussy(new Fussy());
            show(fn () => there($fussy));
            PHP)->ini(['error_reporting' => E_ALL & ~E_DEPRECATED]);

        self::assertPrints(<<<'TEXT'
            [1,"xxx"]
            %sException: %Snot here
            destructed
            destructed
            TEXT, $php);
    }

    private function copying(string $code): Php
    {
        $file = $this->directory->write('classes.php', self::CLASSES);
        return $this->script('function there($value) { return Voltaic\offload(fn () => $value)->await(); }' . $code, 1)
            ->ini(['voltaic.worker_bootstrap' => $file, 'auto_prepend_file' => $file]);
    }
}
