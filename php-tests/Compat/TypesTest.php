<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\CancelledException;
use Amp\Closable;
use Amp\CompositeException;
use Amp\CompositeLengthException;
use Amp\ForbidCloning;
use Amp\ForbidSerialization;
use Amp\Future\UnhandledFutureError;
use Amp\SignalException;
use Amp\TimeoutException;
use Revolt\EventLoop\InvalidCallbackError;
use Revolt\EventLoop\UncaughtThrowable;
use Revolt\EventLoop\UnsupportedFeatureException;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

/** The exceptions, interfaces and traits that users build on. */
final class TypesTest extends TestCase
{
    public function testExceptionMessages(): void
    {
        $cause = new \LogicException('boom');
        $exceptions = [
            'The operation was cancelled' => new CancelledException(),
            'Operation timed out' => new TimeoutException(),
            'Operation cancelled by signal' => new SignalException(),
            'short' => new CompositeLengthException('short'),
            'unsupported' => new UnsupportedFeatureException('unsupported'),
            'own' => new CompositeException([$cause], 'own'),
            'Multiple exceptions encountered (2); use "Amp\CompositeException::getReasons()" to retrieve the array '
                . "of exceptions thrown:\n\nLogicException: boom\n\nError"
                => new CompositeException([$cause, new \Error()]),
            'Unhandled future: LogicException: "boom"; Await the Future with Future::await() before the future is '
                . 'destroyed or use Future::ignore() to suppress this exception. The future has been created at here'
                => new UnhandledFutureError($cause, 'here'),
            'Uncaught LogicException thrown in event loop callback strlen; use Revolt\EventLoop::setErrorHandler() '
                . 'to gracefully handle such exceptions: boom'
                => UncaughtThrowable::throwingCallback(\strlen(...), $cause),
            'Uncaught Error thrown in event loop error handler ArrayObject::count'
                => UncaughtThrowable::throwingErrorHandler((new \ArrayObject())->count(...), new \Error()),
            'Non-null return value received from callback strlen'
                => InvalidCallbackError::nonNullReturn('a', \strlen(...)),
        ];
        foreach ($exceptions as $message => $exception) {
            self::assertSame($message, $exception->getMessage());
        }
    }

    public function testInvalidCallbackErrorCollectsInformation(): void
    {
        $error = InvalidCallbackError::invalidIdentifier('x');
        $error->addInfo('one', 'old');
        $error->addInfo('two', '2');
        $error->addInfo('one', '1');
        self::assertSame("Invalid callback identifier x\r\n\r\none: 1\r\n\r\ntwo: 2", $error->getMessage());
        self::assertSame(InvalidCallbackError::E_INVALID_IDENTIFIER, $error->getCode());
    }

    public function testExceptionsCanBeExtendedAndSerialized(): void
    {
        $subclass = new class ($cause = new TimeoutException()) extends CancelledException {
        };
        self::assertSame($cause, $subclass->getPrevious());
        self::assertSame('Amp\SignalException x', Php::code('
            $error = Revolt\EventLoop\InvalidCallbackError::invalidIdentifier("x");
            $copy = unserialize(serialize(new Amp\CompositeException([new Amp\SignalException(), $error])));
            echo $copy->getReasons()[0]::class, " ", $copy->getReasons()[1]->getCallbackId();')->output());
    }

    public function testUsersClassWithTheForbidTraits(): void
    {
        $object = new class () implements Closable {
            use ForbidCloning;
            use ForbidSerialization;

            public function close(): void
            {
                clone $this;
            }

            public function isClosed(): bool
            {
                return false;
            }

            public function onClose(\Closure $onClose): void
            {
            }
        };
        $class = $object::class;
        self::assertThrows(\Error::class, 'Call to protected ', fn () => clone $object);
        self::assertThrows(\Error::class, "$class does not support cloning", $object->close(...));
        self::assertThrows(\Error::class, "$class does not support serialization", $object->__serialize(...));
        $unserialize = fn () => $object->__unserialize([]);
        self::assertThrows(\Error::class, "$class does not support deserialization", $unserialize);
    }

    /** @dataProvider \Voltaic\Tests\Support\Php::opcacheModes */
    public function testForbidTraitsNameTheClassThatUsesThem(array $opcache): void
    {
        $output = Php::code('
            trait Nested { use Amp\ForbidSerialization { __serialize as refuse; } }
            class Base { use Amp\ForbidCloning, Nested; }
            class Child extends Base {}
            class Again { use Nested, Amp\ForbidSerialization; }
            foreach ([fn () => serialize(new Child()), (new Child())->refuse(...), fn () => serialize(new Again()),
                fn () => unserialize("O:5:\"Child\":0:{}")] as $attempt) {
                try { $attempt(); } catch (Error $error) { echo $error->getMessage(), "\n"; }
            }')->ini($opcache)->output();
        self::assertSame(
            "Base does not support serialization\nBase does not support serialization\n"
                . "Again does not support serialization\nBase does not support deserialization\n",
            $output,
        );
    }
}
