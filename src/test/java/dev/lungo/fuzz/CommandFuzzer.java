package dev.lungo.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.syntax.Parsers;
import dev.lungo.safety.permission.JudgeFixture;
import dev.lungo.safety.permission.PermissionRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Any line can be judged, and none hides a denied command that comes before it. Nothing is run. */
public final class CommandFuzzer {
  private static JudgeFixture judge;

  private CommandFuzzer() {}

  public static void fuzzerInitialize() throws IOException {
    Path folder = Files.createTempDirectory("lungo-fuzz");
    judge =
        new JudgeFixture(folder, new Parsers(folder))
            .with(PermissionRule.Kind.DENY, "Bash(git push *)", "Read(private/**)");
  }

  public static void fuzzerTestOneInput(byte[] bytes) throws InterruptedException {
    String line = new String(bytes, UTF_8);
    judge.concerns(line);
    judge.sandboxed(bytes.length % 2 == 0);
    if (judge.concerns("git push\n" + line).isEmpty()) {
      throw new AssertionError("A denied command went unseen before: " + line);
    }
  }
}
