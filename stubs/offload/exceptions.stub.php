<?php

/** @generate-class-entries */

namespace OxPHP\Async;

/** A task failed, was cancelled or could not be dispatched. */
class AsyncException extends \Exception
{
}

/** A deadline passed. The tasks that had not finished were cancelled. */
class TimeoutException extends AsyncException
{
    private array $partialErrors = [];

    private array $cancelledPromiseIds = [];

    /**
     * The failures that oxphp_async_await_any() saw before its deadline, by promise id.
     *
     * @phpstan-return array<int, \Throwable>
     */
    public function getPartialErrors(): array
    {
    }

    /**
     * The promises that oxphp_async_await_any() cancelled.
     *
     * @phpstan-return list<int>
     */
    public function getCancelledPromiseIds(): array
    {
    }
}

/** Every task given to oxphp_async_await_any() failed. */
class AggregateAsyncException extends AsyncException
{
    private array $errorMap = [];

    /** @phpstan-return list<\Throwable> */
    public function getErrors(): array
    {
    }

    /** @phpstan-return array<int, \Throwable> */
    public function getErrorMap(): array
    {
    }

    /** @phpstan-return list<int> */
    public function getPromiseIds(): array
    {
    }
}
