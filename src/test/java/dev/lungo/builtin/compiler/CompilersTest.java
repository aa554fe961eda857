package dev.lungo.builtin.compiler;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Edits to Java in a project with no build file, checked by the real helper JVM. */
class CompilersTest {
  private static final String CART = "src/main/java/shop/Cart.java";
  private static final String TILL = "src/main/java/shop/Till.java";

  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write(
        CART,
        "package shop;\nclass Cart {\n  int total() { return 1; }\n  void old() { broken(); }\n}\n");
    project.write(
        TILL, "package shop;\nclass Till {\n  int pay(Cart cart) { return cart.total(); }\n}\n");
  }

  private AgentBuilder agent(ScriptedModel model) {
    return project.agent(model).mode(Mode.BYPASS).set("compiler.wait", "5m");
  }

  private ScriptedModel play(ScriptedModel.Step... steps) {
    ScriptedModel model =
        new ScriptedModel(calls(call("read_file", "path", CART), call("read_file", "path", TILL)))
            .then(steps);
    try (Agent agent = agent(model).build()) {
      agent.run("Do the task.");
    }
    return model;
  }

  private static ScriptedModel.Step edit(String file, String from, String to) {
    return call("edit_file", "path", file, "old_text", from, "new_text", to);
  }

  @Test
  void anEditsResultNamesOnlyTheErrorsThatItBroughtIn() throws IOException {
    ScriptedModel model =
        play(
            edit(CART, "return 1;", "return unknown();"),
            edit(CART, "class Cart {", "\nfinal class Cart {"),
            edit(CART, "total() { return unknown();", "sum() { return 2;"),
            edit(TILL, "total", "sum"));

    List<String> results = model.toolResults().subList(2, 6);
    assertThat(results.get(0))
        .endsWith(CART + ":3: cannot find symbol; symbol: method unknown(); location: class Cart");
    assertThat(results.get(1)).endsWith("still there: 1]").doesNotContain("symbol");
    assertThat(results.get(2)).contains(TILL + ":3: cannot find symbol").doesNotContain("still");
    assertThat(results.get(3)).doesNotContain("error");
    assertThat(results).noneMatch(text -> text.contains("method broken"));
    try (Stream<Path> files = Files.walk(project.root)) {
      assertThat(files.filter(Files::isRegularFile)).hasSize(2);
    }
  }

  @Test
  void aChangeOverSeveralEditsIsJudgedAsAWhole() {
    String patch =
        """
        *** Begin Patch
        *** Update File: %s
        -  int sum() { return 1; }
        +  int all() { return 1; }
        *** Update File: %s
        -  int pay(Cart cart) { return cart.sum(); }
        +  int pay(Cart cart) { return cart.al(); }
        *** End Patch
        """
            .formatted(CART, TILL);
    ScriptedModel model =
        play(
            calls(edit(CART, "total", "sum"), edit(TILL, "total", "sum")),
            call("apply_patch", "input", patch));

    assertThat(model.toolResults().subList(2, 4)).noneMatch(text -> text.contains("error"));
    assertThat(model.lastToolResult())
        .containsOnlyOnce("cannot find symbol")
        .contains("method al()");
  }

  @Test
  void aCommandInTheSameReplyCountsTowardsTheChange() {
    ScriptedModel model =
        play(
            calls(edit(CART, "total", "sum"), call("run_command", "command", "rm " + TILL)),
            calls(edit(CART, "return 1", "return two"), call("run_command", "command", "true")));

    assertThat(model.userTexts().subList(1, model.userTexts().size()))
        .filteredOn(text -> text.contains("compile errors"))
        .singleElement()
        .asString()
        .contains("variable two")
        .doesNotContain("Till");
  }

  @Test
  void aSyntaxErrorIsReportedOnceAndWhatItHidComesWithItsFix() {
    ScriptedModel model = play(edit(CART, "return 1;", "return (two;"), edit(CART, "(two", "two"));

    assertThat(model.toolResults().get(2)).contains("syntax error").doesNotContain("compile error");
    assertThat(model.lastToolResult()).contains("variable two").doesNotContain("method broken");
  }

  @Test
  void aSyntaxErrorThatStaysDoesNotSilenceLaterEdits() throws IOException {
    project.write("src/main/java/shop/Bag.java", "package shop;\nclass Bag {}\n");
    ScriptedModel model =
        play(
            edit(TILL, "return cart", "return (cart"),
            edit("src/main/java/shop/Bag.java", "{}", "{ int size = two; }"));

    assertThat(model.lastToolResult()).contains("variable two");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, true", "UTF-16LE, true", "GB18030, false"})
  void aFileIsCheckedAsItWasMeantHoweverItIsSaved(String encoding, boolean marked)
      throws IOException {
    String text =
        """
        package shop;\r
        // 购物车保存顾客选择的所有商品，并且计算它们的总价。\r
        class Cart {\r
          char 单位 = '元';\r
          int total() { return 1; }\r
        }\r
        """;
    Files.write(project.root.resolve(CART), ((marked ? "\uFEFF" : "") + text).getBytes(encoding));

    ScriptedModel model =
        play(edit(TILL, "total()", "total() + cart.单位"), edit(CART, "return 1", "return two"));

    assertThat(model.toolResults().get(2)).startsWith("Edited").doesNotContain("error");
    assertThat(model.lastToolResult())
        .endsWith(
            "errors:\n"
                + CART
                + ":5: cannot find symbol; symbol: variable two; location: class Cart");
  }

  @ParameterizedTest
  @CsvSource({
    "notes.txt, true",
    "more/shop/Coupon.java, false",
    "src/main/kotlin/shop/Coupon.kt, false",
    "lib/shop.jar, false"
  })
  void aClassIsMissingOnlyIfNothingElseInTheWorkspaceCouldHaveIt(String other, boolean missing)
      throws IOException {
    project.write(other, "");

    String result = play(edit(TILL, "Cart cart", "Cart cart, Coupon coupon")).lastToolResult();

    assertThat(result.contains("class Coupon")).as(result).isEqualTo(missing);
  }

  @Test
  void aLongMessageKeepsItsReason() {
    String wide = "java.util.Map<StringBuilder, StringBuilder> p";
    String parameters =
        String.join(", ", IntStream.range(0, 12).mapToObj(at -> wide + at).toList());

    assertThat(play(edit(CART, "total()", "total(" + parameters + ")")).lastToolResult())
        .doesNotContain(";;")
        .endsWith("reason: actual and formal argument lists differ in length");
  }

  @Test
  void anErrorThatWasTakenBackIsNamedAgainWhenItReturns() throws IOException {
    String original = project.read(CART);
    ScriptedModel model =
        play(
            edit(CART, "return 1", "return two"),
            request -> {
              project.write(CART, original);
              return edit(CART, "return 1", "return two").reply(request);
            });

    assertThat(model.lastToolResult()).contains("variable two");
  }

  @Test
  void withNoSandboxNothingStartsUnasked() throws IOException {
    project.settings("{\"sandbox\": {\"enabled\": false}}");
    ScriptedModel model =
        new ScriptedModel(call("read_file", "path", CART), edit(CART, "return 1", "return two"));
    try (Agent agent = agent(model).mode(Mode.ACCEPT_EDITS).build()) {
      agent.run("Do the task.");
    }

    assertThat(model.lastToolResult()).startsWith("Edited").doesNotContain("error");
    assertThat(project.notices())
        .anyMatch(text -> text.startsWith("Edits to Java are not checked"));
  }

  @Test
  void doctorNamesJavacInAProjectWithABuild() throws IOException {
    project.write("pom.xml", "");
    try (Agent agent = agent(new ScriptedModel()).build()) {
      assertThat(((SlashCommand.Text) Project.slash(agent, "doctor", "")).text())
          .containsOnlyOnce("javac checks edits to Java");
    }
  }

  @Test
  void theSettingTurnsItOff() throws IOException {
    project.settings("{\"compiler\": {\"enabled\": false}}");

    assertThat(play(edit(CART, "return 1", "return two")).lastToolResult()).doesNotContain("error");
  }
}
