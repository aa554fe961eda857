package dev.lungo.safety.permission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * A permission judge without an agent, in a project with a few sample files. No command is ever
 * run.
 */
public final class JudgeFixture {
  final Project project;
  private RuleSet rules = new RuleSet();
  final PathClassifier paths;
  private final Parsers parsers;
  Mode mode = Mode.AUTO;
  Effect.Reach reach = Effect.Reach.SANDBOX;
  boolean sandboxed = true;
  boolean discardsWrites;
  boolean network;
  boolean undo = true;

  public JudgeFixture(Path temporary, Parsers parsers) throws IOException {
    this.parsers = parsers;
    project = new Project(temporary);
    project.write(".gitignore", "data/\nnode_modules/\n__pycache__/\n*.bin\n");
    project.write(".env", "TOKEN=made-up-7f3a9c\n");
    for (String name :
        List.of(
            "a.txt",
            "src/main.py",
            "src/__pycache__/main.pyc",
            "data/db.sqlite",
            "private/plan.md")) {
      project.write(name, "text\n");
    }
    Files.writeString(Files.createDirectories(project.home.resolve(".ssh")).resolve("config"), "");
    Files.writeString(project.home.resolve("notes.txt"), "");
    paths =
        new PathClassifier(
            new Workspace(project.root, List.of()),
            new FileTree(project.root, project.environment),
            project.home,
            project.environment,
            List.of(project.home.resolve(".config/lungo")),
            List.of("python3 \"$CLAUDE_PROJECT_DIR\"/scripts/check.py"),
            new PathClassifier.SecretLocations() {
              @Override
              public boolean areIn(Path file) {
                return SecretFiles.holdsSecrets(file);
              }

              @Override
              public boolean exist() {
                return true;
              }
            });
  }

  public void sandboxed(boolean on) {
    sandboxed = on;
  }

  public JudgeFixture withoutRules() {
    rules = new RuleSet();
    return this;
  }

  public JudgeFixture with(PermissionRule.Kind kind, String... texts) {
    for (String text : texts) {
      rules.add(new PermissionRule(kind, text, "the test", paths));
    }
    return this;
  }

  public List<Concern> concerns(String command) throws InterruptedException {
    return concerns("run_command", new Effect.Run(command, project.root, reach, false));
  }

  List<Concern> concerns(String tool, Effect... effects) throws InterruptedException {
    GitFacts status = new GitFacts(project.root, project.environment, () -> undo);
    return new PermissionJudge(
            rules,
            paths,
            new ShellFacts(parsers, () -> sandboxed, () -> discardsWrites, network, status))
        .concerns(tool, List.of(effects), mode, new Cancellation());
  }

  /** "go", or the severity of the most severe concern. */
  String verdict(String command) throws InterruptedException {
    return verdict(concerns(command));
  }

  String read(Path file) throws InterruptedException {
    return verdict(concerns("read_file", new Effect.Read(project.root.resolve(file))));
  }

  String edit(Path file) throws InterruptedException {
    return verdict(
        concerns(
            "write_file", new Effect.Edit(project.root.resolve(file), null, new byte[0], null)));
  }

  static String verdict(List<Concern> concerns) {
    return concerns.isEmpty() ? "go" : concerns.get(0).severity().name().toLowerCase(Locale.ROOT);
  }

  String reasons(String command) throws InterruptedException {
    return concerns(command).stream().map(Concern::reason).collect(Collectors.joining("; "));
  }

  /** Checks commands, a line each; a ¶ in one stands for a line end. */
  void expect(String verdict, String commands) throws InterruptedException {
    List<String> wrong = new ArrayList<>();
    for (String line : commands.lines().toList()) {
      String command = line.replace('¶', '\n');
      if (!verdict(command).equals(verdict)) {
        wrong.add("\n" + line + "  -> " + verdict(command) + ": " + reasons(command));
      }
    }
    assertThat(wrong).as("not " + verdict).isEmpty();
  }
}
