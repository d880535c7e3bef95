<?php

declare(strict_types=1);

namespace Voltaic\Tests\Sockets;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\SelfSignedCertificate;
use Voltaic\Tests\Support\TemporaryDirectory;

/** The extension spares sockets some system calls, and no program may see that. */
final class SocketsTest extends TestCase
{
    /** VOLTAIC_SOCKET_PROGRAMS asks for a longer run. */
    public function testRandomProgramsSeeWhatTheySeeOnTheOriginals(): void
    {
        if (PHP_VERSION_ID < 80219 || (PHP_VERSION_ID >= 80300 && PHP_VERSION_ID < 80307)) {
            self::markTestSkipped("This PHP's own feof() depends on a stale errno");
        }
        $count = (int) getenv('VOLTAIC_SOCKET_PROGRAMS') ?: (Environment::isInstrumented() ? 30 : 240);
        $directory = new TemporaryDirectory();
        $certificate = new SelfSignedCertificate();
        $program = fn (int $first, int $count) => Php::file(
            __DIR__ . '/trace.php',
            ...[$directory->path, $certificate->path, "$first", "$count"],
        )->timeout(30 + $count / 20);

        $expected = explode("\0", $program(0, $count)->onOriginals()->output());
        $actual = explode("\0", $program(0, $count)->output());
        self::assertCount($count + 1, $actual);
        // A busy kernel may deliver a loopback packet late, on either side. A fault shows again; that does not.
        foreach (array_keys(array_diff_assoc($expected, $actual)) as $seed) {
            self::assertSame($program($seed, 1)->onOriginals()->output(), $program($seed, 1)->output());
        }
    }

    /** @dataProvider loopsThatNeverWait */
    public function testALoopThatNeverWaitsSeesAnotherProcessWriteAndClose(string $loop): void
    {
        $output = Php::code(<<<PHP
            \$server = stream_socket_server('127.0.0.1:0');
            \$address = stream_socket_get_name(\$server, false);
            \$code = "\\\$s = stream_socket_client('\$address'); usleep(20000); fwrite(\\\$s, 'late'); usleep(20000);";
            \$child = proc_open([PHP_BINARY, '-n', '-r', \$code], [], \$pipes);
            \$socket = stream_socket_accept(\$server, 60);
            stream_set_blocking(\$socket, false);
            stream_set_read_buffer(\$socket, 0);
            $loop
            proc_close(\$child);
            PHP)->output();
        self::assertSame('late', $output);
    }

    public static function loopsThatNeverWait(): iterable
    {
        yield 'feof and contents' => ['while (!feof($socket)) { echo stream_get_contents($socket, 100); }'];
        yield 'feof and fread' => ['while (!feof($socket)) { echo fread($socket, 100); }'];
        yield 'contents alone' => ['feof($socket); while (!$data = stream_get_contents($socket, 4)); echo $data;'];
    }
}
