package dev.lungo.context.prompt;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Transcript;
import dev.lungo.platform.files.PathGlobs;
import dev.lungo.platform.files.Workspace;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Adds instructions to the result of the first call that they concern: a folder's own files when a
 * call touches that folder, and a rule with {@code paths} when it touches a matching file.
 */
final class NestedInstructions implements Interceptor {
  private final Workspace workspace;
  private final InstructionFiles instructions;
  private final Prompts.Listener listener;

  /** What one conversation has been given, and the rules that still wait for a matching file. */
  private final class Progress {
    final InstructionReader reader = instructions.newReader();
    final Set<Path> folders = new HashSet<>();
    final List<InstructionFile> waiting = new ArrayList<>(instructions.atStart(reader));

    Progress() {
      waiting.removeIf(file -> file.paths().isEmpty());
    }

    synchronized List<InstructionFile> dueFor(Path path) {
      Path folder = workspace.root();
      for (Path name : workspace.root().relativize(path)) {
        folder = folder.resolve(name);
        if (name.toString().equals("node_modules")
            || name.toString().equals(".claude")
            || !folder.toFile().isDirectory()) {
          break;
        } else if (folders.add(folder)) {
          waiting.addAll(instructions.in(folder, reader));
        }
      }
      List<InstructionFile> due = new ArrayList<>();
      for (InstructionFile file : waiting) {
        if (file.paths().isEmpty() || new PathGlobs(file.base(), file.paths()).matches(path)) {
          due.add(file);
        }
      }
      waiting.removeAll(due);
      return due;
    }
  }

  NestedInstructions(
      Workspace workspace, InstructionFiles instructions, Prompts.Listener listener) {
    this.workspace = workspace;
    this.instructions = instructions;
    this.listener = listener;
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
    invocation.awaitConfirmation(); // A file is marked only for a result that the model will get.
    Transcript transcript = invocation.turn().transcript();
    for (InstructionFile file : transcript.state(Progress.class, Progress::new).dueFor(path)) {
      String text = instructions.join(List.of(file)).strip();
      transcript.pin(text);
      output = output.withNote("\n" + text);
      listener.loaded(file, path);
    }
    return output;
  }
}
