<?php

// Workers and coroutines select from the same channels, some giving up early. Every item arrives exactly once.

declare(strict_types=1);

use OxPHP\Shared\Channel;

require __DIR__ . '/helpers.php';

$channels = [new Channel(1), new Channel(4), new Channel(16)];
$consume = static function (int $number) use ($channels): array {
    for ($received = []; $channels;) {
        [$key, $result] = $number % 2 ? Channel::select($channels) : Channel::selectTimeout($channels, 1);
        if ($result->isOk()) {
            $received[] = $result->value()[0];
        } elseif ($result->isClosed()) {
            unset($channels[$key]);
        }
    }
    return $received;
};
$tasks = spawn(4, $consume);
$coroutines = [Amp\async($consume, 0), Amp\async($consume, 1)];
spawn(3, static function (int $number) use ($channels): void {
    for ($item = $number; $item < 3000; $item += 3) {
        $channels[$number]->send([$item]);
    }
    $channels[$number]->close();
});
$received = array_merge(...Amp\Future\await($coroutines), ...oxphp_async_await_all($tasks));
sort($received);
expect(range(0, 2999), $received);
echo 'ok';
