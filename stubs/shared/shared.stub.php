<?php

/** @generate-class-entries */

namespace OxPHP\Shared;

/**
 * May cross to another worker. The built-in classes cross by reference. Your own cross as copies, and must have only
 * readonly properties whose values can cross.
 */
interface Shareable
{
}

class SharedException extends \Exception
{
}

/** A released Pool handle, or a Shared object that came through a fork. */
class StaleHandleException extends SharedException
{
}

/** A value or an argument that cannot be used. */
class TypeException extends SharedException
{
}

/** Storing the value would make an object contain itself. */
class CycleException extends TypeException
{
}

class CapacityException extends SharedException
{
}

class ValueTooLargeException extends SharedException
{
}

class ClosedException extends SharedException
{
}

class PoisonedException extends SharedException
{
}

class UninitializedException extends SharedException
{
}

class InvalidOrderingException extends SharedException
{
}

/** A worker died while it held the Mutex. */
class CorruptedMutexException extends SharedException
{
}

class OperationTimeoutException extends \OxPHP\Async\AsyncException
{
}

class ContentionException extends \OxPHP\Async\AsyncException
{
}

class DeadlockException extends \OxPHP\Async\AsyncException
{
}
