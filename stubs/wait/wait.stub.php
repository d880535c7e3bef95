<?php

/** @generate-class-entries */

namespace Voltaic\Internal;

/**
 * @internal
 * @strict-properties
 * @not-serializable
 */
final class Waiter
{
}
