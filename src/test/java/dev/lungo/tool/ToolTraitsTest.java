package dev.lungo.tool;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolTraitsTest {
  @Test
  void aToolWithNoRowGoesByItsOwnNameAndIsKeptFromTheExplorerOnly() {
    ToolTraits traits = ToolTraits.of("deploy");
    assertThat(traits.verb()).isEqualTo("deploy");
    assertThat(traits.kind()).isEqualTo(ToolTraits.Kind.OTHER);
    assertThat(traits.rules()).isEqualTo(ToolTraits.Rules.NAME);
    assertThat(traits.claudeNames()).isEmpty();
    assertThat(traits.isParentOnly()).isFalse();
    assertThat(traits.isForExplorer()).isFalse();
    assertThat(ToolTraits.inRule("deploy")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "bash, run_command",
    "RUN_COMMAND, run_command",
    "Read, read_file",
    "LS, list_files",
    "NotebookEdit, edit_file",
    "Agent, subagent",
    "KillShell, job",
    "undo, undo",
    "exit_plan_mode,"
  })
  void aRuleMayUseAnyNameOfATool(String written, String tool) {
    assertThat(ToolTraits.inRule(written).map(ToolTraits::name).orElse(null)).isEqualTo(tool);
  }

  @ParameterizedTest
  @CsvSource({
    "run_command, bash, true",
    "run_command, Read, false",
    "job, KillShell, false",
    "mcp__docs__find, mcp__docs, true",
    "mcp__docs__find, mcp__docs__*, true",
    "mcp__docs2__find, mcp__docs, false"
  })
  void aListOfToolsTakesClaudeCodesNamesAndWholeServers(String tool, String written, boolean is) {
    assertThat(ToolTraits.of(tool).isCalled(written)).isEqualTo(is);
  }
}
