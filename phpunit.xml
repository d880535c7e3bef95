<?xml version="1.0" encoding="UTF-8"?>
<phpunit bootstrap="php-tests/vendor/autoload.php"
         cacheResult="false"
         convertDeprecationsToExceptions="true"
         failOnRisky="true"
         failOnWarning="true">
    <testsuites>
        <!-- Passes on the extension and, with -d voltaic.enabled=0, on the originals. -->
        <testsuite name="compat">
            <directory>php-tests/Compat</directory>
        </testsuite>
        <!-- Needs the extension. -->
        <testsuite name="native">
            <directory>php-tests</directory>
            <exclude>php-tests/Compat</exclude>
            <!-- Slow, and needs a PHP without the extension: .ci/run install. -->
            <exclude>php-tests/Install</exclude>
            <exclude>php-tests/vendor</exclude>
        </testsuite>
    </testsuites>
    <php>
        <ini name="error_reporting" value="-1"/>
        <ini name="memory_limit" value="-1"/>
    </php>
</phpunit>
