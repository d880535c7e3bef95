<?php

/** @generate-class-entries */

namespace Voltaic\Internal;

/**
 * @strict-properties
 * @not-serializable
 */
final class Completions
{
}
