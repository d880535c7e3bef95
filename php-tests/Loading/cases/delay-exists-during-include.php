<?php

// Amp\delay() exists while a file is being included: for other coroutines, and for an error handler.
require getenv('AUTOLOAD');

// phpcs:disable PSR1.Methods.CamelCapsMethodName -- PHP names the methods of a stream wrapper.
final class SlowFile
{
    public $context;
    private string $rest = '<?php return 42;';

    public function stream_open(): bool
    {
        $suspension = Revolt\EventLoop::getSuspension();
        Revolt\EventLoop::delay(0.02, fn () => $suspension->resume(true));
        return $suspension->suspend();
    }

    public function stream_read(): string
    {
        [$read, $this->rest] = [$this->rest, ''];
        return $read;
    }

    public function stream_eof(): bool
    {
        return $this->rest === '';
    }

    public function stream_stat(): array
    {
        return [];
    }

    public function stream_set_option(): bool
    {
        return false;
    }
}

stream_wrapper_register('slow', SlowFile::class);
$included = Amp\async(fn () => include 'slow://file');
echo Amp\async(fn () => Amp\delay(0.001) ?? 'delayed')->await(), "\n", $included->await(), "\n";

error_reporting(-1);
set_error_handler(function (): void {
    Amp\delay(0.001);
    echo "logged\n";
});
eval('function deprecated($a = 1, $b) {}');
