package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.text.PlainText;
import dev.lungo.provider.Providers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Runs the {@code WorktreeCreate} and {@code WorktreeRemove} hooks. There is no session at either
 * time, so they are commands, and their input has no fields of a session.
 */
public final class WorktreeHooks {
  private final Settings settings;
  private final List<HookDefinition> hooks;

  WorktreeHooks(Settings settings, List<HookDefinition> hooks) {
    this.settings = settings;
    this.hooks = hooks;
  }

  /** Whether a hook makes the checkout in place of git. */
  public boolean creates() {
    return has(HookEvent.WORKTREE_CREATE);
  }

  /** Whether a hook is to hear of a removal. */
  public boolean removes() {
    return has(HookEvent.WORKTREE_REMOVE);
  }

  /** Has the hooks make a checkout, and returns the folder on the last line that they print. */
  public Path create(String name) throws IOException {
    String printed = run(HookEvent.WORKTREE_CREATE, Json.object().put("name", name)).strip();
    String line = PlainText.strip(printed.substring(printed.lastIndexOf('\n') + 1)).strip();
    Path folder = settings.workspace().resolve(line);
    if (line.isEmpty() || !Files.isDirectory(folder)) {
      throw new IOException(
          "The WorktreeCreate hook must print a folder's path last, not '"
              + PlainText.line(line, 200)
              + "'.");
    }
    return folder.toRealPath();
  }

  public void remove(Path folder) throws IOException {
    run(HookEvent.WORKTREE_REMOVE, Json.object().put("worktree_path", folder.toString()));
  }

  private boolean has(HookEvent event) {
    return hooks.stream().anyMatch(hook -> hook.event() == event);
  }

  private String run(HookEvent event, ObjectNode input) throws IOException {
    input.put("hook_event_name", event.label).put("cwd", settings.workspace().toString());
    Map<String, String> environment = new HashMap<>(settings.environment());
    environment.keySet().removeAll(Providers.keyVariables(settings));
    StringJoiner printed = new StringJoiner("\n");
    Set<Object> done = new HashSet<>();
    try (HostShell host = new HostShell(environment)) {
      var commands = new CommandHooks(settings, settings.workspace(), host, variables -> {});
      for (HookDefinition hook : hooks) {
        if (hook.event() == event && done.add(hook.identity())) {
          HookDispatcher.Exit exit =
              commands.run(hook, input, new Turn(new Transcript(), unseen -> {}));
          if (exit.status() != 0) {
            throw new IOException(HookDispatcher.failure(hook, exit));
          }
          printed.add(exit.out());
        }
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new IOException("The " + event.label + " hook was interrupted.", interrupted);
    }
    return printed.toString();
  }
}
