package dev.lungo.agent;

import dev.lungo.builtin.compiler.Compilers;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.builtin.storage.ObjectStorage;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.KeyCatalog;
import dev.lungo.context.compaction.Compaction;
import dev.lungo.context.prompt.Prompts;
import dev.lungo.context.repomap.RepoMap;
import dev.lungo.extension.hook.Hooks;
import dev.lungo.extension.mcp.Mcp;
import dev.lungo.extension.skill.Skills;
import dev.lungo.history.receipt.Receipts;
import dev.lungo.history.session.Sessions;
import dev.lungo.history.undo.Undo;
import dev.lungo.provider.Providers;
import dev.lungo.safety.guard.Guards;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.safety.sandbox.Sandbox;
import dev.lungo.safety.secret.Secrets;
import java.util.List;

/** Every setting that lungo has. Each feature declares its own, and is named here once. */
public final class AllSettings {
  public static final KeyCatalog CATALOG =
      new KeyCatalog(
          List.of(
              Providers.KEYS,
              GeneralKeys.KEYS,
              Guards.KEYS,
              Permissions.KEYS,
              Secrets.KEYS,
              Sandbox.KEYS,
              ShellTools.KEYS,
              Compilers.KEYS,
              Sessions.KEYS,
              Undo.KEYS,
              Receipts.KEYS,
              Compaction.KEYS,
              RepoMap.KEYS,
              Prompts.KEYS,
              Hooks.KEYS,
              Skills.KEYS,
              Mcp.KEYS,
              ObjectStorage.KEYS));

  private AllSettings() {}
}
