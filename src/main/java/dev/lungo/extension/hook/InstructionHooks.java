package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.context.prompt.InstructionFile;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Fires {@code InstructionsLoaded}, once for each file. */
final class InstructionHooks {
  private final HookDispatcher dispatcher;
  private final Set<Path> announcedFiles = ConcurrentHashMap.newKeySet();

  InstructionHooks(HookDispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  void loaded(InstructionFile file, @Nullable Path trigger, Turn turn) {
    if (!dispatcher.matching(HookEvent.INSTRUCTIONS_LOADED, List.of(), turn).isEmpty()
        && announcedFiles.add(file.file())) {
      ObjectNode fields =
          Json.object()
              .put("file_path", file.file().toString())
              .put(
                  "memory_type",
                  file.fromUser()
                      ? "User"
                      : file.file().endsWith("CLAUDE.local.md") ? "Local" : "Project");
      file.paths().forEach(glob -> fields.withArrayProperty("globs").add(glob));
      String reason =
          trigger == null
              ? "session_start"
              : file.paths().isEmpty() ? "nested_traversal" : "path_glob_match";
      if (trigger != null) {
        fields.put("trigger_file_path", trigger.toString());
      }
      dispatcher.announce(HookEvent.INSTRUCTIONS_LOADED, "load_reason", reason, fields, turn);
      for (InstructionFile.Import included : file.imports()) {
        fields.remove("globs");
        fields
            .put("file_path", included.file().toString())
            .put("parent_file_path", included.parent().toString());
        dispatcher.announce(HookEvent.INSTRUCTIONS_LOADED, "load_reason", "include", fields, turn);
      }
    }
  }
}
