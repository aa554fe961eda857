package dev.lungo.safety.permission;

import static dev.lungo.safety.permission.PermissionRule.Kind.ALLOW;
import static dev.lungo.safety.permission.PermissionRule.Kind.ASK;
import static dev.lungo.safety.permission.PermissionRule.Kind.DENY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.syntax.Parsers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RuleTest {
  private JudgeFixture judge;

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    judge = new JudgeFixture(temporary, new Parsers(temporary));
  }

  @ParameterizedTest
  @CsvSource({
    "Read(*.md), private/plan.md, true",
    "Read(private), private/plan.md, true",
    "Read(private/), private/deep/plan.md, true",
    "read_file(./private/**), private/plan.md, true",
    "Grep(/private/*.md), private/plan.md, true",
    "Read(**/plan.md), private/plan.md, true",
    "Read(./.env.*), .env.local, true",
    "Read(./*.md), private/plan.md, false",
    "Read(private/**), src/private/plan.md, false",
    "Read(priv), private/plan.md, false",
    "Read(~/*.txt), ../home/notes.txt, true",
    "Read(../home), ../home/notes.txt, true",
    "Read(//etc/**), /etc/a/b, true",
    "Read(/etc/**), /etc/a/b, true",
    "Read(*.txt), /etc/a.txt, true",
    "Edit(*.md), private/plan.md, false"
  })
  void pathsAreMatchedAsInAGitignore(String rule, String path, boolean denied) throws Exception {
    Path file = judge.paths.real(judge.project.root.resolve(path));
    assertThat(judge.with(DENY, rule).read(file).equals("refused")).isEqualTo(denied);
  }

  @Test
  void denyBeatsAskBeatsAllow() throws Exception {
    judge.with(ALLOW, "Edit(./a.txt)").mode = Mode.BYPASS;
    assertThat(judge.edit(Path.of("a.txt"))).isEqualTo("go");
    assertThat(judge.with(ASK, "Write(*.txt)").edit(Path.of("a.txt"))).isEqualTo("must_ask");
    assertThat(judge.with(DENY, "Read").edit(Path.of("a.txt"))).isEqualTo("refused");
  }

  @Test
  void aRelativeAllowRuleDoesNotReachOutside() throws Exception {
    Files.createSymbolicLink(judge.project.root.resolve("docs"), judge.project.home);
    judge.with(
        ALLOW, "Edit(*.txt)", "Edit(**)", "Edit(docs/**)", "Edit(" + judge.project.home + "/**)");
    assertThat(judge.edit(judge.project.home.resolve("notes.txt"))).isEqualTo("ordinary");
    assertThat(judge.with(ALLOW, "Edit(~/**)").edit(judge.project.home.resolve("notes.txt")))
        .isEqualTo("go");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".env",
        "api/id_rsa",
        ".git/config",
        "sub/.GIT/hooks/x",
        ".lungo/settings.json",
        ".mcp.json",
        "scripts/check.py",
        "../home/.bashrc",
        "../home/.ssh/config",
        "../home/.config/lungo/settings.json"
      })
  void protectedFilesAreWrittenOnlyUnderARuleThatNamesThem(String name) throws Exception {
    Path file = judge.project.root.resolve(name).normalize();
    judge.with(ALLOW, "Edit", "write_file", "Edit(//**)", "Edit(/" + file.getParent() + ")");
    assertThat(judge.edit(file)).isEqualTo("dangerous");
    assertThat(judge.with(ALLOW, "Edit(/" + file + ")").edit(file)).isEqualTo("go");
  }

  @Test
  void credentialsAreNotReadUnderABroadRule() throws Exception {
    judge.with(ALLOW, "Read");
    assertThat(judge.read(judge.project.home.resolve("notes.txt"))).isEqualTo("go");
    assertThat(judge.read(judge.project.home.resolve(".ssh/config"))).isEqualTo("dangerous");
  }

  @ParameterizedTest
  @CsvSource({
    "WebFetch(domain:Example.com), web_fetch, domain:example.com., go",
    "WebFetch(domain:example.com), web_fetch, domain:example.com.evil.test, ordinary",
    "WebFetch(domain:*.example.com), web_fetch, domain:docs.example.com, go",
    "web_fetch, web_fetch, domain:example.com, go",
    "mcp__db, mcp__db__query, db, go",
    "mcp__db__*, mcp__db__query, db, go",
    "mcp__db__query, mcp__db__query_all, db, ordinary",
    "mcp__d, mcp__db__query, db, ordinary",
    "Bash, storage, list:docs, go"
  })
  void outsideToolsAreMatchedByNameAndTarget(
      String rule, String tool, String target, String verdict) throws Exception {
    judge.with(ALLOW, rule);
    assertThat(
            JudgeFixture.verdict(judge.concerns(tool, new Effect.External(target, "", true, ""))))
        .isEqualTo(verdict);
  }

  @Test
  void aWarningOrASecretFileOverridesABroadRule() throws Exception {
    Effect overwrite = new Effect.External("upload:docs/a", "", false, "it overwrites docs/a");
    judge.with(ALLOW, "storage", "storage(upload:*)");
    assertThat(judge.concerns("storage", overwrite))
        .extracting(Concern::reason)
        .containsExactly("it overwrites docs/a");
    judge.with(ALLOW, "storage(upload:docs/a)");
    assertThat(judge.concerns("storage", overwrite)).isEmpty();
    assertThat(
            JudgeFixture.verdict(
                judge.concerns(
                    "storage", overwrite, new Effect.Read(judge.project.root.resolve(".env")))))
        .isEqualTo("dangerous");
  }

  @Test
  void anInternalEffectGoesAheadUnlessARuleNamesIt() throws Exception {
    judge.with(DENY, "Task(Explore)").mode = Mode.PLAN;
    assertThat(judge.concerns("subagent", new Effect.Internal("tester: run it"))).isEmpty();
    assertThat(
            JudgeFixture.verdict(judge.concerns("subagent", new Effect.Internal("explorer: look"))))
        .isEqualTo("refused");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "git push", "Bash(git push", "(x)", "Read(a\0b)"})
  void whatIsNoRuleGetsAClearError(String text) {
    assertThatThrownBy(() -> judge.with(DENY, text))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("(the test) is not a permission rule");
  }
}
