package dev.lungo.provider;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Outcome;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.wire.SampleStreams;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A reply that is no answer never ends a task, and an answer about a call is left alone. */
class CallNotationsTest {
  private static final String READ = "read_file {\"path\":\"a\",\"limit\":2}";
  private static final String ARGS = "{\"path\": \"a\", \"limit\": 2}";
  private static final String CALL = "{\"name\": \"read_file\", \"arguments\": " + ARGS + "}";

  private Project project;

  @BeforeEach
  void setUp(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write("a", "the contents\n");
  }

  private static String fill(String text) {
    return text.replace("@CALL", CALL).replace("@ARGS", ARGS);
  }

  private static String invoke(String wrapper, String prefix, String string, String number) {
    return """
        <%1$s>
        <%2$sinvoke name="read_file">
        <%2$sparameter name="path"%3$s>a</%2$sparameter>
        <%2$sparameter name="limit"%4$s>2</%2$sparameter>
        </%2$sinvoke>
        </%1$s>"""
        .formatted(wrapper, prefix, string, number);
  }

  static Stream<String> marked() {
    return Stream.of(
            "<tool_call>\n@CALL\n</tool_call>",
            "<tool_call>{'name': 'read_file', 'arguments': {'path': 'a', 'limit': 2}}",
            "<tool_calls>[@CALL]</tool_calls>",
            "<TOOLCALL>[@CALL]</TOOLCALL>",
            "<longcat_tool_call>@CALL</longcat_tool_call>",
            "<|tool_call|>[@CALL]",
            "functools[@CALL]",
            "[TOOL_REQUEST]@CALL[END_TOOL_REQUEST]",
            "<seed:tool_call>\n<function=read_file>\n<parameter=path>a</parameter>\n<parameter=limit>\n2\n</parameter>\n</function>\n</seed:tool_call>",
            invoke("function_calls", "", "", ""),
            invoke("ns:function_calls", "ns:", "", ""),
            invoke("minimax:tool_call", "", "", ""),
            invoke("｜DSML｜tool_calls", "｜DSML｜", " string=\"true\"", " string=\"false\""),
            invoke("｜DSML｜function_calls", "｜DSML｜", " string=\"true\"", " string=\"false\""),
            invoke("｜｜DSML｜｜ calls", "｜｜DSML｜｜ ", " string=\"true\"", " string=\"false\""),
            "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>read_file\n```json\n@ARGS\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
            "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>read_file<｜tool▁sep｜>@ARGS<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
            "<|tool_calls_section_begin|><|tool_call_begin|>functions.read_file:0<|tool_call_argument_begin|>@ARGS<|tool_call_end|><|tool_calls_section_end|>",
            "<tool_call>read_file\n<arg_key>path</arg_key>\n<arg_value>a</arg_value>\n<arg_key>limit</arg_key>\n<arg_value>2</arg_value>\n</tool_call>",
            "[TOOL_CALLS] [@CALL]",
            "[TOOL_CALLS]read_file[ARGS]@ARGS",
            "[TOOL_CALLS]read_file[CALL_ID]a1b2c3d4e[ARGS]@ARGS</s>",
            "[TOOL_CALLS]read_file@ARGS",
            "<|python_tag|>{\"type\": \"function\", \"name\": \"read_file\", \"parameters\": @ARGS}<|eom_id|>",
            "<|python_tag|>read_file.call(path=\"a\", limit=2)",
            "<function=read_file>@ARGS</function>",
            "<|python_start|>[read_file(path='a', limit=2)]<|python_end|>",
            "<|tool_call_start|>[read_file(path=\"a\", limit=2)]<|tool_call_end|>",
            "<|start|>assistant<|channel|>commentary to=functions.read_file <|constrain|>json<|message|>@ARGS<|call|>",
            "<|start|>assistant to=functions.read_file<|channel|>commentary json<|message|>@ARGS",
            "assistantcommentary to=functions.read_file json@ARGS",
            "<|tool_call>call:read_file{path:<|\"|>a<|\"|>,limit:2}<tool_call|>",
            "<start_function_call>call:read_file{path:<escape>a<escape>,limit:2}<end_function_call>")
        .map(CallNotationsTest::fill);
  }

  @ParameterizedTest
  @MethodSource("marked")
  void aMarkedCallRunsFromTheTextOrTheReasoning(String call) throws Exception {
    assertThat(SampleStreams.text(call, 3).calls()).containsExactly(READ);
    SampleStreams.Read two = SampleStreams.text("I'll read it.\n" + call + "\n" + call, 7);
    assertThat(two.calls()).containsExactly(READ, READ);
    assertThat(two.reply().text()).isEqualTo("I'll read it.");
    assertThat(SampleStreams.text("<think>Hm.\n" + call + "</think>", 5).calls())
        .containsExactly(READ);
  }

  @ParameterizedTest
  @MethodSource("marked")
  void aQuotedCallIsAnAnswer(String call) throws Exception {
    for (String answer :
        List.of("It is written so:\n````\n" + call + "\n````", "For example:\n" + call)) {
      assertThat(SampleStreams.text(answer, 9).calls()).isEmpty();
    }
    String answer = "The model's output:\n````\n" + call + "\n````\nThe server parses that.";
    assertAnswer(answer);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@CALL",
        " [@CALL]\n",
        "```json\n@CALL\n```",
        "```\n@CALL\n```\n",
        "<tools>\n@CALL\n</tools>",
        "{\n  \"arguments\": @ARGS,\n  \"name\": \"read_file\"\n}",
        "{\"tool_calls\": [{\"id\": \"1\", \"function\": @CALL}]}",
        "{\"type\": \"tool_use\", \"name\": \"read_file\", \"input\": @ARGS}",
        "[read_file(path=\"a\", limit=2)]",
        "read_file(path='a', limit=2)",
        "read_file[ARGS]@ARGS",
        "functions.read_file:0@ARGS",
        "```tool_code\nprint(default_api.read_file(path=\"a\", limit=2))\n```",
        "<read_file>\n<path>a</path>\n<limit>2</limit>\n</read_file>"
      })
  void aCallWithoutMarksRunsIfItIsTheWholeReply(String text) throws Exception {
    SampleStreams.Read read = SampleStreams.text(fill(text), 4);
    assertThat(read.calls()).containsExactly(READ);
    assertThat(read.reply().text()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[write_file(content='\\n\\'é\\\\ <b> \"\\n')]",
        "write_file(content=\"\"\"\n'\\u00e9\\\\ <b> \\\"\n\"\"\")",
        "<|tool_call>call:write_file{content:<|\"|>\n'é\\ <b> \"\n<|\"|>}<tool_call|>",
        "<invoke name=\"write_file\"><parameter name=\"content\">\n'é\\ <b> \"\n</parameter></invoke>",
        "<tool_call>write_file<arg_key>content</arg_key><arg_value>\n'é\\ <b> \"\n</arg_value></tool_call>"
      })
  void aValueArrivesExactly(String text) throws Exception {
    assertThat(SampleStreams.text(text, 4).calls())
        .containsExactly(
            "write_file " + Json.write(Json.object().put("content", "\n'é\\ <b> \"\n")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " \n",
        "<think>Now I should</think>",
        "<think>\nNow I should",
        "<thinking>Now I should</thinking>",
        "[THINK]Now I should[/THINK]",
        "<|channel|>analysis<|message|>Now I should<|end|>",
        "<|im_end|>",
        "```python\nread_file(path='a')\n```",
        "@ARGS",
        "Reading the file.\n@CALL",
        "I'll read it:\n```json\n@CALL\n```\nThen I can fix it.",
        "I'll read it. @CALL",
        "Let me look.\n[read_file(path=\"a\")]",
        "Let me check <tool_call>@CALL</tool_call>",
        "<tool_call>@CALL</tool_call>\nThe file has two lines.",
        "Let me read the example.\n<tool_call>@CALL</tool_call>",
        "```xml\n<tool_call>@CALL</tool_call>\n```",
        "<think>\n<tool_call>@CALL</tool_call></think>Let me read it.",
        "<tool_call>",
        "<tool_call>{\"name\": \"read_file\", \"arguments\": {\"path\": \"a",
        "{\"name\": \"read_file\", \"arguments\": {\"path\": \"a\"",
        "Look.\n<function=read_file>\n<parameter=path>\na",
        "<｜DSML｜tool_calls>\n<｜DSML｜invoke name=\"read_file\">",
        "[read_file(\"a\")]",
        "That looks wrong, and could be the cause.\n<tool_call>@CALL</tool_call>",
        "Here's the fix:\n```json\n@CALL\n```",
        "<tool_call>@CALL</tool_call>\nThe file contains two lines.",
        "Next.]<]minimax[>[<tool_call>\n]<]minimax[>[<invoke name=\"read_file\">]<]minimax[>[<path>a]<]minimax[>[</path>]<]minimax[>[</invoke>",
        "<|open|>tools<|sep|><|open|>call tool=\"read_file\" index=\"1\"<|sep|><|open|>argument key=\"path\" type=\"string\"<|sep|>a<|close|>argument<|sep|>",
        "<tool name=\"bash\" command=\"ls\" />",
        "<read_file path=\"a\"/>",
        "Thought: I must read it.\nAction: read_file\nAction Input: @ARGS",
        "tool_name: run_command\ncommand: ls",
        "[Tool call: read_file, path: a]",
        "The fix.\n*** Begin Patch\n*** Update File: a\n@@\n-a\n+b\n*** End Patch"
      })
  void whatIsNoAnswerIsAskedForAgainAndThenFails(String text) throws Exception {
    var miss = says(fill(text));
    try (var server = new ScriptedServer(miss, says("Fine."), miss, miss, miss);
        Agent agent = agent(server)) {
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.Answered("Fine."));
      assertThat(agent.run("Again."))
          .isInstanceOfSatisfying(
              Outcome.Failed.class,
              failed -> assertThat(failed.reason()).contains("3 times in a row", "switch model"));
      assertThat(server.requests()).hasSize(5);
      assertThat(server.contents("tool")).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "A call looks like this:\n```json\n@CALL\n```",
        "Here is the JSON:\n@CALL",
        "Let me show you an example:\n```\n<tool_call>@CALL</tool_call>\n```",
        "<tool_call>@CALL</tool_call>\nThat is how it looks.",
        "Qwen wraps calls: `<tool_call>@CALL</tool_call>`",
        "<tool_call> is the tag that Qwen uses, and [TOOL_CALLS] is Mistral's.",
        "Let me explain. The <function=NAME> tag opens a call.",
        "> <tool_call>@CALL</tool_call>",
        "I renamed it. Callers now use:\n```python\nread_file(path=\"a\")\n```",
        "{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Oslo\"}}",
        "{\"name\": \"my-app\", \"version\": \"1.0.0\"}",
        "{\"name\": \"read_file\", \"parameters\": {\"type\": \"object\", \"properties\": {}}}",
        "<project>\n<name>a</name>\n</project>",
        "<thinking>Hm.</thinking>\nYes.",
        "```python\nglob(pattern='*.py')\n```",
        "main(args=1)",
        "Tools used: read_file\nThe path: docs/a.md is right.",
        "Shell: bash\ncommand: npm test",
        "ReAct prompts look like this:\nAction: read_file\nAction Input: @ARGS",
        "Save this:\n```yaml\ntool: run_command\ncommand: ls\n```"
      })
  void anAnswerThatShowsACallIsNeitherRunNorRefused(String text) throws Exception {
    assertAnswer(fill(text));
  }

  @Test
  void aCallThatTheServerDroppedIsAskedForAgain() throws Exception {
    try (var server = new ScriptedServer();
        Agent agent = agent(server)) {
      for (String text : List.of("Let me read it.", "It is fine.")) {
        server.thenAnswer(
            (exchange, request) ->
                ScriptedServer.delta(exchange, Json.object().put("content", text), "tool_calls"));
      }
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.Answered("It is fine."));
    }
  }

  @Test
  void missesCountOnlyInARow() throws Exception {
    var read = call("read_file", "path", "a");
    try (var server = new ScriptedServer(says(""), says(""), read, says(""), says(""));
        Agent agent = agent(server)) {
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.Answered("Done."));
    }
  }

  @Test
  void aSubagentIsAskedAgainAndItsFailureIsReported() throws Exception {
    var start = call("subagent", "agent", "explorer", "prompt", "Look.");
    var broken = says("<tool_call>{");
    try (var server =
            new ScriptedServer(start, says(""), says("Found."), start, broken, broken, broken);
        Agent agent = agent(server)) {
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.Answered("Done."));
      assertThat(server.contents("tool").get(0)).startsWith("Found.");
      assertThat(server.contents("tool").get(1)).contains("did not finish", "as text");
    }
  }

  @Test
  void aRecoveredCallMayNameAToolThatIsNotListed() throws Exception {
    project.write("A.java", "class A {}\n");
    try (var server =
            new ScriptedServer(says("{\"name\":\"outline\",\"arguments\":{\"path\":\"A.java\"}}"));
        Agent agent = agent(server)) {
      agent.run("Go.");
      assertThat(server.contents("tool")).singleElement().asString().contains("class A");
    }
  }

  @Test
  void aCallInJsonMayUseAnotherAgentsName() throws Exception {
    assertThat(SampleStreams.text("{\"name\":\"shell\",\"arguments\":{}}", 4).calls())
        .containsExactly("shell {}");
  }

  @Test
  void aLongReplyFullOfBeginningsOfCallsIsStillAnAnswer() throws Exception {
    for (String part :
        List.of("a", " ", "<a>", "f(x=1)\n", "{\"name\": [", "`<tool_call>` ", "```\n")) {
      String text = "Text. " + part.repeat(200_000 / part.length());
      assertThat(SampleStreams.text(text, 5000).reply().text()).isEqualTo(text);
    }
  }

  private void assertAnswer(String text) throws IOException {
    try (var server = new ScriptedServer(says(text));
        Agent agent = agent(server)) {
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.Answered(text));
    }
  }

  private Agent agent(ScriptedServer server) {
    return Agent.builder(project.root)
        .environment(project.environment)
        .endpoint(server.url(), "scripted", "key")
        .build();
  }
}
