package dev.lungo.safety.permission;

import dev.lungo.platform.syntax.Parsers;
import java.util.function.BooleanSupplier;

/**
 * What the judging of commands needs to know of where they run.
 *
 * @param sandboxed whether there is a sandbox; it may block
 * @param network whether the user has given every command the network
 */
public record ShellFacts(
    Parsers parsers, BooleanSupplier sandboxed, boolean network, GitStatus status) {}
