<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

final class ValuesTest extends OffloadTestCase
{
    public function testSeededValuesComeBackEqual(): void
    {
        $php = $this->script(<<<'PHP'
            function anything(int $depth): mixed {
                $array = [];
                for ($count = $depth ? mt_rand(0, 6) : 0; $count > 0; $count--) {
                    $key = [count($array), mt_rand(-9, 9), 'k' . mt_rand(0, 400)][mt_rand(0, 2)];
                    $array[$key] = anything($depth - 1);
                }
                $text = str_repeat("\0é", mt_rand(0, 99));
                $scalars = [null, true, false, mt_rand() << mt_rand(0, 40), -mt_rand() / 7, INF, $text];
                return mt_rand(0, 1) ? $array : $scalars[mt_rand(0, 6)];
            }
            mt_srand(5);
            for ($i = 0; $i < 300; $i++) {
                [$captured, $passed] = [anything(4), anything(4)];
                $returned = run(fn ($argument) => [$captured, $argument], $passed);
                $returned === [$captured, $passed] || print "differs at $i\n";
            }
            for ($i = 0, $deep = []; $i < 512; $i++) {
                $deep = [$deep];
            }
            show(fn () => run(fn () => $deep) === $deep);
            PHP);

        self::assertPrints('true', $php);
    }

    public function testArraysKeepWhatIsBesideTheirElements(): void
    {
        $php = $this->script(<<<'PHP'
            function probe(array $array): array {
                $seen = [key($array)];
                foreach ($array as $key => $_) {
                    $array[$key] = [$key];
                }
                $array[] = 'appended';
                return [$seen, $array];
            }
            mt_srand(8);
            for ($i = 0; $i < 300; $i++) {
                unset($array);
                $array = [];
                for ($steps = mt_rand(0, 8); $steps > 0; $steps--) {
                    $key = [mt_rand(-4, 9), mt_rand(0, 3), 'k'][mt_rand(0, 2)];
                    $choice = mt_rand(0, 5);
                    if ($choice === 0) {
                        unset($array[array_key_last($array) ?? 0]);
                    } elseif ($choice === 1) {
                        $array[] = &$array[$key];
                    } else {
                        [fn (&$a) => $a[] = 1, fn (&$a) => $a[$key] = 2, next(...), end(...)][$choice - 2]($array);
                    }
                }
                $results = [run(fn () => probe($array)), probe(run(fn ($same) => $same, $array)), probe($array)];
                $results[0] === $results[2] && $results[1] === $results[2] || print "differs at $i\n";
            }
            $counter = new OxPHP\Shared\Counter();
            show(fn () => run(fn ($again) => $again[0] === $counter, [$counter]));
            PHP);

        self::assertPrints('true', $php);
    }

    public function testWhatCannotCrossIsRefused(): void
    {
        $php = $this->script(<<<'PHP'
            [$object, $number, $loop] = [new stdClass(), 1, []];
            $loop[] = &$loop;
            for ($i = 0, $deep = []; $i < 2000; $i++) {
                $deep = [$deep];
            }
            show(fn () => oxphp_async(strlen(...)));
            show(fn () => oxphp_async(fn () => $object));
            try {
                $nested = ['db' => [$object]];
                oxphp_async(fn () => $nested);
            } catch (Exception $e) {
                show(fn () => throw $e->getPrevious());
            }
            show(fn () => oxphp_async(fn () => 1, 1, STDIN));
            show(fn () => oxphp_async(fn () => 1, fn () => 2));
            show(fn () => oxphp_async(fn () => 1, [$object]));
            show(fn () => oxphp_async(fn () => 1, $loop));
            show(fn () => oxphp_async(fn () => $deep));
            show(fn () => oxphp_async(function () use (&$number) {}));
            show(fn () => run(fn () => ['when' => new DateTime()]));
            show(fn () => run(fn () => 'intact'));
            $loop = null;
            PHP);

        self::assertPrints(<<<'TEXT'
            AsyncException: Cannot send the built-in function strlen() to a worker: call it from a closure
            AsyncException: Cannot pass object values in use-vars to async closure
            AsyncException: Cannot send $nested to a worker: it holds an object of class stdClass at ['db'][0]
            AsyncException: oxphp_async(): argument 2 must not be a resource
            AsyncException: oxphp_async(): argument 1 is a non-Shareable object; only OxPHP\Shared\* %s
            AsyncException: oxphp_async(): failed to dispatch async task
            AsyncException: Cannot send argument 1 to a worker: it holds %srecursi%s
            AsyncException: Cannot send $deep to a worker: it holds %s1024%s
            AsyncException: Cannot capture $number by reference %s OxPHP\Shared\*
            AsyncException: Async task failed: [%s] %s an object of class DateTime at ['when']
            "intact"
            TEXT, $php);
    }

    /** @group slow */
    public function testSizeIsLimited(): void
    {
        $php = $this->script(<<<'PHP'
            $piece = str_repeat('x', 16 << 20);
            show(fn () => run(fn () => strlen($piece)));
            show(fn () => oxphp_async(fn () => 1, array_fill(0, 40, $piece)));
            PHP);

        self::assertPrints(<<<'TEXT'
            16777216
            AsyncException: Cannot send argument 1 to a worker: it holds %s
            TEXT, $php);
    }

    public function testThisCrossesOnlyIfShareable(): void
    {
        $file = $this->directory->write('price.php', '<?php final class Price implements OxPHP\Shared\Shareable {
            public function __construct(private readonly int $cents) {}
            public function doubler() { return fn () => $this->cents * 2; }
        }');
        $php = $this->script(<<<'PHP'
            class Plain {
                public function unused() { return run(fn () => 'fine'); }
                public function used() { return run(fn () => fn () => $this); }
            }
            show((new Plain())->unused(...));
            show((new Plain())->used(...));
            show(fn () => run((new Price(21))->doubler()));
            PHP)->ini(['voltaic.worker_bootstrap' => $file, 'auto_prepend_file' => $file]);

        self::assertPrints(<<<'TEXT'
            "fine"
            AsyncException: Cannot send a closure that uses $this to a worker: %s Plain%s
            42
            TEXT, $php);
    }
}
