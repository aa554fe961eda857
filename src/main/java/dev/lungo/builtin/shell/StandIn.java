package dev.lungo.builtin.shell;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * What runs in place of a command that has been allowed, with that command's permissions.
 *
 * @param label the name under which watches and jobs know it, such as "run_tests CartTest"
 * @param line the shell code that runs
 * @param folders the private folders that it may use
 * @param installed as in {@link HelperCommand}
 */
public record StandIn(String label, String line, List<HelperFolder> folders, List<Path> installed) {

  /** Decides what runs, once the command has been allowed. */
  @FunctionalInterface
  public interface Chooser {
    StandIn choose(Invocation call, Effect.Run allowed)
        throws ToolException, IOException, InterruptedException;
  }
}
