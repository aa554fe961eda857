package dev.lungo.fuzz;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.safety.permission.JudgeFixture;
import dev.lungo.safety.permission.PermissionRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Any text is a rule or gets a usage error, and a rule can be matched against any command. */
public final class RuleFuzzer {
  private static final List<String> TOOLS =
      List.of("Bash(", "Read(", "Edit(", "WebFetch(", "mcp__", "");
  private static JudgeFixture judge;

  private RuleFuzzer() {}

  public static void fuzzerInitialize() throws IOException {
    Path folder = Files.createTempDirectory("lungo-fuzz");
    judge = new JudgeFixture(folder, new Parsers(folder));
  }

  public static void fuzzerTestOneInput(FuzzedDataProvider data) throws InterruptedException {
    PermissionRule.Kind kind = data.pickValue(PermissionRule.Kind.values());
    String start = data.pickValue(TOOLS);
    try {
      judge
          .withoutRules()
          .with(kind, start + data.consumeRemainingAsString() + (start.endsWith("(") ? ")" : ""));
    } catch (UsageException notRule) {
      return;
    }
    judge.concerns("cp src/main.py a.txt");
  }
}
