package dev.lungo.extension.mcp;

import static dev.lungo.extension.mcp.FakeServer.entry;
import static dev.lungo.extension.mcp.FakeServer.offering;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Agent;
import org.junit.jupiter.api.Test;

class McpSecretsTest extends McpFixture {
  @Test
  void aToolsDescriptionAndSchemaAreMasked() throws Exception {
    ObjectNode script = offering();
    script
        .withArray("tools")
        .add(
            json(
                """
                {'name': 'rows', 'description': 'Queries pg://shop:Maple87!@db/shop',
                 'inputSchema': {'type': 'object', 'properties': {
                   'as': {'type': 'string', 'description': 'By default token=Zq81xT0pLm44'}}}}"""));
    servers.set("s", entry(script));
    try (Agent agent = agent()) {
      assertThat(offered(agent)).containsExactly("mcp__s__rows");
      assertThat(model.lastRequest().tools().toString())
          .contains("shop:[secret:password]@db", "token=[secret:token]");
    }
  }
}
