<?xml version="1.0"?>
<ruleset name="Voltaic">
    <file>.</file>
    <exclude-pattern type="relative">^build/</exclude-pattern>
    <exclude-pattern>/vendor/</exclude-pattern>
    <arg name="extensions" value="php"/>
    <arg name="basepath" value="."/>
    <arg value="s"/>

    <rule ref="PSR12"/>

    <!-- These rules serve autoloading. A script declares what it needs and then runs; a stub is never loaded. -->
    <rule ref="PSR1.Files.SideEffects">
        <exclude-pattern>/(bench|examples|php-tests)/</exclude-pattern>
    </rule>
    <rule ref="PSR1.Classes.ClassDeclaration">
        <exclude-pattern>/(examples|php-tests|stubs)/</exclude-pattern>
    </rule>
</ruleset>
