package dev.lungo.safety.permission;

import dev.lungo.platform.syntax.Parsers;
import java.util.function.BooleanSupplier;

/**
 * What {@link CommandJudge} needs to know about the environment in which commands run.
 *
 * @param hasSandbox whether a sandbox is available; the first call may block
 * @param discardsWrites whether the sandbox now discards what commands write to the workspace
 * @param network whether the user has given every command network access
 */
record ShellFacts(
    Parsers parsers,
    BooleanSupplier hasSandbox,
    BooleanSupplier discardsWrites,
    boolean network,
    GitFacts gitFacts) {}
