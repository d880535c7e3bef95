<?php

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

use Random\Engine\Xoshiro256StarStar;
use Random\Randomizer;

/**
 * Writes a random program over the Revolt and Amp API, as PHP source that runs against a World in $w.
 *
 * No outcome may depend on real time: a timer is either due at once, or far away and unreferenced.
 */
final class ProgramGenerator
{
    private const MAX_DEPTH = 4;

    /**
     * Each {name} expands to one of the alternatives listed under that name, or else calls the method of that
     * name. Listing an alternative twice makes it likelier.
     */
    private const GRAMMAR = [
        'action' => [
            '{schedule}',
            '{schedule}',
            '{control}',
            '{make}',
            '{make}',
            '{wait}',
            '{wait}',
            '{settle}',
            '{rare}',
        ],
        'simpleAction' => ['{control}', '{wait}', '{settle}', '{settle}', '{local}'],
        'schedule' => [
            'EventLoop::queue({task})',
            'EventLoop::queue({task}, {value})',
            '$w->ids[{slot}] = EventLoop::defer({callback})',
            '$w->ids[{slot}] = EventLoop::delay(0, {callback})',
            '$w->ids[{slot}] = EventLoop::{watch}, $w->twice({callback}))',
            '$w->tokenOf({slot})->subscribe({callback})',
            '$w->subscribe({slot}, $w->token({slot}), {callback})',
            '(new Fiber({callback}))->start()',
        ],
        'watch' => ['repeat(0', 'repeat(0', 'onReadable($w->socket', 'onWritable($w->socket'],
        'control' => [
            'EventLoop::{change}($w->id({slot}))',
            'EventLoop::{change}($w->id({slot}))',
            'EventLoop::enable(EventLoop::disable($w->id({slot})))',
            'EventLoop::{query}($w->id({slot}))',
            'EventLoop::getIdentifiers()',
            '$w->token({slot})->{check}()',
            '$w->unsubscribe({slot})',
            '$w->future({slot})->isComplete()',
            '$w->{droppable}[{slot}] = null',
            '$w->{droppable}[{slot}] = null',
            '{local}',
        ],
        'change' => ['enable', 'disable', 'cancel', 'reference', 'unreference'],
        'query' => ['getType', 'isEnabled', 'isReferenced'],
        'check' => ['isRequested', 'throwIfRequested'],
        'droppable' => ['futures', 'futures', 'deferreds', 'sources', 'tokens', 'intervals', 'suspensions'],
        'local' => ['$w->local->get()', '$w->local->get()', '$w->local->set({value})', '$w->local->unset()'],
        'make' => [
            '$w->futures[{slot}] = {newFuture}',
            '$w->futures[{slot}] = {newFuture}',
            '{newFuture}',
            '{keepToken}',
        ],
        'keepToken' => ['$w->tokens[{slot}] = {newToken}'],
        'newFuture' => [
            'Amp\async({task})',
            'Amp\async({task})',
            'Amp\async({task}, {value})',
            'Amp\async({task}, argument: {value})',
            'Amp\async({task})->ignore()',
            '{future}->map({task})',
            '{future}->catch({task})',
            '{future}->finally({task})',
            'Future::complete({value})',
            'Future::error({error})',
        ],
        'future' => ['$w->future({slot})', '$w->future({slot})', '$w->deferred({slot})->getFuture()', '{freshFuture}'],
        'freshFuture' => [
            'Future::complete({value})',
            'Future::error({error})',
            'Amp\async({task})',
            'Amp\async({task})',
        ],
        'futures' => [
            '[]',
            '[{future}]',
            '[{future}, {future}]',
            '["x" => {future}, 5 => {future}, "y" => {future}]',
            'new ArrayIterator([{future}, {future}])',
            '{generator}',
        ],
        'generatorEnd' => ['', '', 'yield 0 => {future};', 'throw {error};', 'yield "not a future";'],
        'newToken' => [
            'new Amp\TimeoutCancellation(0)',
            'new Amp\TimeoutCancellation(0, "late")',
            'new Amp\TimeoutCancellation(3600)',
            'new Amp\CompositeCancellation({token}, {token})',
            'new Amp\CompositeCancellation($w->tokenOf({slot}))',
            'new Amp\SignalCancellation(SIGUSR1)',
            'new Amp\NullCancellation()',
            '$w->foreignToken',
        ],
        'token' => ['$w->token({slot})', '$w->tokenOf({slot})', '{newToken}'],
        'maybeToken' => ['null', 'null', '{token}'],
        'wait' => [
            '{future}->await()',
            '{future}->await({maybeToken})',
            '{freshFuture}->await({maybeToken})',
            'Amp\delay(0)',
            'Amp\delay(0, {bool}, {maybeToken})',
            'Future\{combinator}({futures}, {maybeToken})',
            'Future\{combinator}({futures}, {maybeToken})',
            '{unusualWait}',
        ],
        'unusualWait' => [
            'Future\awaitAnyN({count}, {futures}, {maybeToken})',
            '$w->consume(Future::iterate({futures}, {maybeToken}), {count})',
            '$w->consume(Future::iterate({futures}), 9)',
            '($w->suspensions[{slot}] = EventLoop::getSuspension())->suspend()',
            '($w->suspensions[{slot}] = EventLoop::getSuspension())->suspend()',
            'Amp\delay(3600, false, {token})',
            'Amp\trapSignal(SIGUSR1, false, {maybeToken})',
        ],
        'combinator' => ['await', 'awaitAll', 'awaitAny', 'awaitFirst'],
        'settle' => [
            '$w->deferred({slot})->complete({value})',
            '$w->deferred({slot})->complete({value})',
            '$w->deferred({slot})->error({error})',
            '$w->source({slot})->cancel()',
            '$w->source({slot})->cancel({error})',
            '($w->suspensions[{slot}] ?? null)?->resume({value})',
            '($w->suspensions[{slot}] ?? null)?->throw({error})',
        ],
        'rare' => [
            'EventLoop::run()',
            'EventLoop::getDriver()->isRunning()',
            'EventLoop::getDriver()->stop()',
            'EventLoop::setErrorHandler({callback})',
            'EventLoop::setErrorHandler(null)',
            'EventLoop\FiberLocal::clear()',
            '$w->intervals[{slot}] = new Amp\Interval(0, $w->twice({callback}), {bool})',
            '($w->intervals[{slot}] ?? null)?->{intervalMethod}()',
            'EventLoop::unreference(EventLoop::onSignal(SIGUSR1, {callback}))',
            '$w->raiseSignal()',
            '$w->foreignToken->cancel()',
            '$w->abandonFiber()',
            'Amp\async(Amp\weakClosure($w->value(...)))->await()',
            'Amp\async({future}->await(...))',
        ],
        'intervalMethod' => ['enable', 'disable', 'reference', 'unreference', 'isEnabled', 'isReferenced'],
        'taskEnd' => ['', 'return {value};', 'return {value};', 'return $argument;', 'throw {error};'],
        'callbackEnd' => ['', '', '', '', '', '', '', '', '', '', 'throw {error};', 'throw {error};', 'return 1;'],
        'value' => ['{count}', '$w->value()'],
        'error' => ['$w->error()'],
        'slot' => ['0', '0', '1', '2'],
        'count' => ['1', '2', '3'],
        'bool' => ['true', 'true', 'false'],
    ];

    private readonly Randomizer $random;
    private readonly array $grammar;
    private int $depth = 0;
    private int $steps = 0;
    private int $closures = 0;

    /** @param list<int> $omitted steps to leave out, which changes nothing else in the program */
    private function __construct(int $seed, private readonly array $omitted, private readonly ?ChaosKind $chaos)
    {
        $this->grammar = array_merge_recursive(self::GRAMMAR, $chaos ? Chaos::GRAMMAR : []);
        $this->random = new Randomizer(new Xoshiro256StarStar($seed));
    }

    public static function generate(int $seed, array $omitted = [], ?ChaosKind $chaos = null): string
    {
        $generator = new self($seed, $omitted, $chaos);
        $handler = $generator->random->getInt(0, 2) ? "EventLoop::setErrorHandler(\$w->handleError(...));\n" : '';
        $steps = $chaos ? $generator->steps(12, 40) : $generator->steps(3, 12);
        return "declare(strict_types=1); use Amp\Future; use Revolt\EventLoop;\n$handler$steps";
    }

    private function expand(string $template): string
    {
        return preg_replace_callback('/\{(\w+)}/', function (array $match): string {
            $choices = $this->grammar[$match[1]] ?? null;
            return $choices
                ? $this->expand($choices[$this->random->getInt(0, count($choices) - 1)])
                : $this->{$match[1]}();
        }, $template);
    }

    private function steps(int $least, int $most): string
    {
        $code = '';
        for ($left = $this->depth < self::MAX_DEPTH ? $this->random->getInt($least, $most) : 0; $left > 0; $left--) {
            $number = ++$this->steps;
            $action = $this->expand($this->depth < self::MAX_DEPTH - 2 ? '{action}' : '{simpleAction}');
            if (!in_array($number, $this->omitted, true)) {
                $code .= $this->line("\$w->step($number, fn () => $action);");
            }
        }
        return $code;
    }

    private function line(string $code): string
    {
        return $code === '' ? '' : str_repeat('    ', $this->depth) . "$code\n";
    }

    /** @param \Closure(): string $body */
    private function block(\Closure $body): string
    {
        $this->depth++;
        $code = $body();
        $this->depth--;
        return "{\n$code" . str_repeat('    ', $this->depth) . '}';
    }

    /**
     * A function's block, which may end in `finally`.
     *
     * @param \Closure(): string $code
     */
    private function body(bool $mayHaveFinally, \Closure $code): string
    {
        $block = $this->block($code);
        return $mayHaveFinally && $this->random->getInt(0, 1)
            ? "{ try $block finally " . $this->block(fn () => $this->steps(1, 2)) . ' }'
            : $block;
    }

    private function destructible(): string
    {
        return $this->expand($this->depth < self::MAX_DEPTH - 1 ? '{destructor}' : '$w->value()');
    }

    private function closure(string $end): string
    {
        $number = ++$this->closures;
        $body = $this->body($this->chaos !== null, fn () => $this->line("\$w->enter($number, \$argument);")
            . $this->line($this->random->getInt(0, 3) ? '' : '$argument = null;')
            . $this->steps(0, 3)
            . $this->line($this->expand($end)));
        // Capturing a value shows when the closure itself is released.
        return $this->random->getInt(0, 3)
            ? "function (\$argument = null) use (\$w) $body"
            : "(fn (\$held) => function (\$argument = null) use (\$w, \$held) $body)(\$w->value())";
    }

    private function task(): string
    {
        return $this->closure('{taskEnd}');
    }

    private function callback(): string
    {
        return $this->closure('{callbackEnd}');
    }

    private function generator(): string
    {
        $mayHaveFinally = $this->chaos === ChaosKind::Jit;
        $body = $this->body($mayHaveFinally, fn () => $this->line($this->expand('yield {future};'))
            . $this->steps(0, 1)
            . $this->line($this->expand('yield "key" => {future};'))
            . $this->line($this->expand('{generatorEnd}')));
        return "(function () use (\$w) $body)()";
    }
}
