package dev.lungo.extension.mcp;

import static dev.lungo.extension.mcp.McpFixture.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class McpToolsTest {

  @Property(seed = "8", tries = 300)
  void namesFitEveryProvider(@ForAll String server, @ForAll String tool) {
    assertThat(McpNames.of(server, tool)).matches("mcp__[A-Za-z0-9_-]{1,59}");
  }

  @Property(seed = "8", tries = 300)
  void noSplitOfOneTextIntoServerAndToolGivesTheSameName(
      @ForAll @Chars({'a', '_', '.'}) @StringLength(max = 12) String text) {
    assertThat(
            IntStream.rangeClosed(0, text.length())
                .mapToObj(at -> McpNames.of(text.substring(0, at), text.substring(at))))
        .doesNotHaveDuplicates();
  }

  @Test
  void branchesAreMergedAndOnlyWhatAllNeedIsRequired() throws IOException {
    JsonNode given =
        json(
            """
            {'additionalProperties': false,
             '$defs': {'b': {'properties': {'kind': {'const': 'b'}, 'ids': {'type': 'array'}}, 'required': ['kind', 'ids']}},
             'oneOf': [{'properties': {'kind': {'const': 'a'}}, 'required': ['kind']}, {'$ref': '#/$defs/b'}]}""");
    assertThat((JsonNode) SchemaAdapter.adapt(given).orElseThrow().without("$defs"))
        .isEqualTo(
            json(
                """
                {'type': 'object', 'required': ['kind'], 'properties': {
                  'kind': {'anyOf': [{'const': 'a'}, {'const': 'b'}]},
                  'ids': {'type': 'array', 'items': {}}}}"""));
  }

  @Test
  void ordinarySchemaIsUnchanged() throws IOException {
    JsonNode given =
        json(
            "{'type':'object','additionalProperties':false,'required':['type'],'properties':{'type':{'enum':['array']},'shape':{'default':{'type':'array'}}}}");
    assertThat((JsonNode) SchemaAdapter.adapt(given).orElseThrow()).isEqualTo(given);
  }

  @Test
  void schemaThatRefersToItselfEnds() throws IOException {
    JsonNode given =
        json(
            "{'$ref':'#/$defs/a','$defs':{'a':{'properties':{'x':{}},'anyOf':[{'$ref':'#/$defs/a'},{'$ref':'#/$defs/a'}]}}}");
    assertThat(SchemaAdapter.adapt(given).orElseThrow().path("properties").has("x")).isTrue();
  }
}
