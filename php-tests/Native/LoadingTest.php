<?php

declare(strict_types=1);

namespace Voltaic\Tests\Native;

use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Fpm;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

/** Loading the extension never breaks a program. */
final class LoadingTest extends TestCase
{
    private const AMP_2 = '/usr/share/php/Amp';
    private const AMP_3_PROGRAM = '
        $sum = 0;
        for ($i = 0; $i < 50; $i++) {
            $sum += Amp\Future\await([Amp\async(fn () => Amp\delay(0) ?? 1)])[0];
        }
        $subjects = [new ReflectionFunction("Amp\delay"), new ReflectionFunction("Amp\Future\await"),
            new ReflectionFunction("Amp\Internal\isDebugEnabled"), new ReflectionClass(Revolt\EventLoop::class)];
        echo $sum, " ", implode(array_map(fn ($subject) => (int) $subject->isInternal(), $subjects));';

    /** @dataProvider \Voltaic\Tests\Support\Php::opcacheModes */
    public function testEachKindOfProgramOnTheCommandLine(array $opcache): void
    {
        foreach (self::programs() as $name => [$code, $expected]) {
            self::assertSame($expected, Php::code($code)->withoutComposer()->ini($opcache)->output(), $name);
        }
        self::assertSame('50 0000', Php::code(self::AMP_3_PROGRAM)->onOriginals()->ini($opcache)->output());
    }

    /** @dataProvider \Voltaic\Tests\Support\Php::opcacheModes */
    public function testProgramsTakeTurnsInOneFpmWorker(array $opcache): void
    {
        $fpm = new Fpm($opcache + ['auto_prepend_file' => '']);
        $programs = self::programs();
        foreach ([$programs, array_reverse($programs), $programs] as $round) {
            foreach ($round as $name => [$code, $expected]) {
                self::assertSame($expected, $fpm->code($code), $name);
            }
        }
        $fpm->stop();

        $fpm = new Fpm($opcache + ['voltaic.enabled' => '0']);
        self::assertSame(['50 0000', '50 0000'], [$fpm->code(self::AMP_3_PROGRAM), $fpm->code(self::AMP_3_PROGRAM)]);
        $fpm->stop();
    }

    public function testProgramThatUsesNeitherHasTheSameDescriptorsAndThreads(): void
    {
        $program = Php::code('echo count(scandir("/proc/self/fd")), " ", count(scandir("/proc/self/task"));');
        Environment::isInstrumented() && self::markTestSkipped('Memory checkers open descriptors of their own');
        self::assertSame($program->withoutComposer()->output(), $program->onOriginals()->output());
    }

    /** @return array<string, array{string, string}> code and its output */
    private static function programs(): array
    {
        self::assertDirectoryExists(self::AMP_2, "Install Debian's php-amphp-amp");
        $amp2 = self::AMP_2;
        return [
            'neither' => ['echo count(preg_grep("/eventpoll|eventfd|signalfd|timerfd/",
                array_map(fn ($fd) => (string) @readlink($fd), glob("/proc/self/fd/*"))));', '0'],
            'no Composer' => [self::AMP_3_PROGRAM, '50 1111'],
            'originals in vendor' => ["require '" . Environment::AUTOLOADER . "';" . self::AMP_3_PROGRAM, '50 1111'],
            'Amp 2' => [
                'error_reporting(E_ALL & ~E_DEPRECATED); /* PHP 8.4 objects to the signatures of Amp 2. */'
                    . "require '$amp2/functions.php'; require '$amp2/Internal/functions.php';"
                    . "require '$amp2/autoload.php';"
                    . 'Amp\Loop::run(function () {
                        for ($sum = $i = 0; $i < 50; $i++) {
                            $sum += yield Amp\call(fn () => (yield Amp\delay(0)) ?? 1);
                        }
                        try { yield Amp\Promise\timeout(Amp\delay(600), 1); }
                        catch (Amp\TimeoutException) { echo $sum, " ", Amp\delay(0)::class; Amp\Loop::stop(); }
                    });',
                '50 Amp\Delayed',
            ],
        ];
    }
}
