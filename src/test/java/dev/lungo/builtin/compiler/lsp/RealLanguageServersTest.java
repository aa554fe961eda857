package dev.lungo.builtin.compiler.lsp;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.Mode;
import dev.lungo.testing.Machine;
import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedModel.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Harmless and breaking edits, judged by the servers of {@code .ci/peers/language-servers}. */
@Tag("peers")
class RealLanguageServersTest {
  private final List<Step> steps = new ArrayList<>();

  /** For each step, a pattern for the errors in its result. */
  private final List<String> expected = new ArrayList<>();

  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private void harmless(Step step) {
    breaks(step, "");
  }

  private void breaks(Step step, String errors) {
    steps.add(step);
    expected.add(errors);
  }

  private void breaksAndIsMended(String file, String from, String to, String errors) {
    breaks(edit(file, from, to), errors);
    harmless(edit(file, to, from));
  }

  private static Step edit(String file, String from, String to) {
    return call("edit_file", "path", file, "old_text", from, "new_text", to);
  }

  private static Step run(String command) {
    return call("run_command", "command", command);
  }

  private void playWith(String server) throws Exception {
    Path programs = Machine.peer("language-servers").resolve(server).resolve("bin");
    project.environment.put("LUNGO_LSP_PATH", programs.toString());
    String files = project.sh("find . | sort");
    ScriptedModel model = new ScriptedModel(steps.toArray(Step[]::new));
    AgentBuilder builder = project.agent(model).set("compiler.wait", "10m");
    if (!NeedsSandbox.Probe.works()) {
      builder.mode(Mode.BYPASS).set("trust", "true");
    }
    try (Agent agent = builder.build()) {
      agent.run("Do the task.");
    }
    assertThat(model.toolResults()).hasSameSizeAs(steps);
    for (int at = 0; at < steps.size(); at++) {
      String result = model.toolResults().get(at);
      assertThat(result.replaceFirst("(?s).*?(compile errors:\n|\\z)", ""))
          .as("step %d: %s%n%s", at, result, project.notices())
          .matches(expected.get(at));
    }
    assertThat(project.sh("find . | sort")).isEqualTo(files);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ty", "pyright"})
  void python(String server) throws Exception {
    project.write("cart.py", "def total(count: int):\n    return count\n");
    project.write("till.py", "from cart import total\n\ntotal(1)\n");
    project.write("loose.py", "import no_such_package\n\nclass Box: pass\n\nBox().lid\n");

    breaksAndIsMended("cart.py", "return count", "return typo", "cart.py:2: .*typo.*");
    breaksAndIsMended("cart.py", "int)", "int, tax: int)", "till.py:3: .*tax.*");
    breaksAndIsMended("till.py", "(1)", "('one')", "till.py:3: .*");
    harmless(
        edit("cart.py", "return count", "return count\n\nSOME: int | None = int(input()) or None"));
    harmless(edit("till.py", "import total", "import total, SOME; total(SOME)"));
    harmless(edit("till.py", ", SOME; total(SOME)", ""));
    harmless(edit("till.py", "total(1)", "import other_package\ntotal(1)"));
    harmless(edit("loose.py", "Box().lid", "Box().lid\nBox().set_at_run_time"));
    harmless(edit("loose.py", "Box().set_at_run_time", "size: int = 'large'"));
    breaksAndIsMended("loose.py", "Box().lid", "Bax().lid", "loose.py:5: .*Bax.*");
    harmless(run("echo 'def total(count, tax): pass' > cart.py"));
    harmless(edit("till.py", "(1)", "(1, 2)"));
    breaks(edit("till.py", "(1, 2)", "(1, 2, 3)"), "till.py:4: .*");

    playWith(server);
  }

  @ParameterizedTest
  @ValueSource(strings = {"typescript", "typescript-language-server"})
  void typeScript(String server) throws Exception {
    project.write("tsconfig.json", "{\"compilerOptions\": {\"strict\": true}}");
    project.write("cart.ts", "export function total(count: number) {\n  return count;\n}\n");
    project.write("till.ts", "import {total} from './cart';\n\ntotal(1);\n");

    breaksAndIsMended("cart.ts", "return count", "return typo", "cart.ts:2: .*typo.*");
    breaksAndIsMended("cart.ts", "number)", "number, tax: number)", "till.ts:3: Expected 2 .*");
    breaksAndIsMended("till.ts", "(1)", "('one')", "till.ts:3: .*string.*");
    harmless(edit("till.ts", "\n\n", "\nimport z from 'zod'; z.each(x => process.exit(x));\n"));
    harmless(run("echo 'export function total(a: number, b: number) {}' > cart.ts"));
    harmless(edit("till.ts", "(1)", "(1, 2)"));
    breaks(edit("till.ts", "./cart", "./card"), "till.ts:1: Cannot find module.*");

    playWith(server);
  }

  @Test
  void go() throws Exception {
    project.write("go.mod", "module shop\n\ngo 1.18\n");
    project.write("cart/cart.go", "package cart\n\nfunc Total(count int) int { return count }\n");
    project.write(
        "till.go", "package main\n\nimport \"shop/cart\"\n\nfunc main() { cart.Total(1) }\n");
    project.write("_demo/go.mod", "module demo\n\ngo 1.18\n\nrequire example.com/absent v1.0.0\n");
    project.write(
        "_demo/main.go",
        "package main\n\nimport \"example.com/absent\"\n\nfunc main() { absent.Total() }\n");

    breaksAndIsMended("cart/cart.go", "return count", "return typo", "cart/cart.go:3: .*typo");
    breaksAndIsMended("cart/cart.go", "int)", "int, tax int)", "till.go:5: not enough .*");
    harmless(run("sed -i 's/count int/count, tax int/' cart/cart.go"));
    harmless(edit("till.go", "(1)", "(1, 2)"));
    breaks(edit("till.go", "(1, 2)", "(1, 2, 3)"), "till.go:5: too many .*");

    playWith("gopls");
  }

  @Test
  void c() throws Exception {
    project.write("compile_flags.txt", "-xc\n-fonly-gcc-knows-this\n");
    project.write("cart.h", "int total(int count);\n");
    project.write("till.c", "#include \"cart.h\"\n\nint main(void) { return total(1); }\n");

    breaksAndIsMended("till.c", "(1)", "(typo)", "till.c:3: .*'typo'");
    breaksAndIsMended("cart.h", "count)", "count, int tax)", "till.c:3: Too few .*");
    harmless(run("echo 'int total(int count, int tax);' > cart.h"));
    harmless(edit("till.c", "(1)", "(1, 2)"));
    breaksAndIsMended("till.c", "(1, 2)", "(1, 2, 3)", "till.c:3: Too many .*");
    harmless(edit("till.c", "\n\n", "\n#include \"generated.h\"\ngenerated_t made;\n"));

    playWith("clangd");
  }
}
