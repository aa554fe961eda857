package dev.lungo.context.prompt;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Transcript;
import dev.lungo.platform.files.Workspace;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Adds a folder's own AGENTS.md to the result of the first call that touches the folder. */
final class NestedInstructions implements Interceptor {
  private final Workspace workspace;
  private final InstructionFiles instructions;

  /** The folders already checked in one conversation. */
  private static final class Shown {
    final Set<Path> folders = ConcurrentHashMap.newKeySet();
  }

  NestedInstructions(Workspace workspace, InstructionFiles instructions) {
    this.workspace = workspace;
    this.instructions = instructions;
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next) throws InterruptedException {
    ToolOutput output = next.proceed();
    Effect effect = invocation.plannedEffect().orElse(null);
    Path path =
        effect instanceof Effect.Edit edit
            ? edit.path()
            : effect instanceof Effect.Read read ? read.path() : null;
    if (path == null || !path.startsWith(workspace.root()) || path.equals(workspace.root())) {
      return output;
    }
    invocation.awaitConfirmation(); // A folder is marked only for a result that the model will get.
    Transcript transcript = invocation.turn().transcript();
    Shown shown = transcript.state(Shown.class, Shown::new);
    Path folder = workspace.root();
    for (Path name : workspace.root().relativize(path)) {
      folder = folder.resolve(name);
      if (name.toString().equals("node_modules") || !folder.toFile().isDirectory()) {
        break;
      } else if (shown.folders.add(folder)) {
        String text = instructions.of(folder).strip();
        if (!text.isEmpty()) {
          transcript.pin(text);
          output = output.withNote("\n" + text);
        }
      }
    }
    return output;
  }
}
