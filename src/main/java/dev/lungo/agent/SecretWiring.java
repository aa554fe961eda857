package dev.lungo.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.config.Setting;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Background;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.permission.Places;
import dev.lungo.secret.Masking;
import dev.lungo.secret.Vault;
import dev.lungo.tool.Interceptor;
import dev.lungo.workspace.Repository;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Where secrets come from, and where they are masked. The search for them overlaps the first reply.
 */
final class SecretWiring implements Supervisor, Places.Secrets {
  final Vault vault;
  private boolean firstTurn = true;

  SecretWiring(Parts parts, ProviderWiring provider) {
    Settings settings = parts.settings;
    vault = new Vault(parts.workspace.roots(), provider.keys(), parts::notice);
    vault.learnCredentials(settings.environment());
    vault.learnCredentials(settings.dotEnv());
    for (Setting servers : settings.every("mcpServers")) {
      for (JsonNode server : servers.json()) {
        server.forEach(table -> vault.learnCredentials(texts(table)));
      }
    }
    Path top = Repository.rootOf(parts.workspace.root());
    for (Path above = parts.workspace.root().getParent();
        above != null && above.startsWith(top);
        above = above.getParent()) {
      vault.watch(above.resolve(".env"));
    }
    for (Setting name : settings.items("secrets.reveal")) {
      vault.reveal(name.text());
    }
    parts.maskWith(vault::mask);
    parts.intercept(Interceptor.Stage.MASK, new Masking(vault));
    parts.supervise(Parts.Rank.GATE, this);
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    vault.hurry(firstTurn);
  }

  @Override
  public void whileWaiting(Turn turn) {
    if (firstTurn) {
      Background.run("secrets", vault::catchUp);
    }
  }

  @Override
  public void afterTurn(Outcome outcome, Turn turn) {
    firstTurn = false;
    vault.hurry(false);
  }

  @Override
  public boolean areIn(Path file) {
    return vault.holdsSecrets(file);
  }

  @Override
  public boolean exist() {
    return vault.hasFiles();
  }

  private static Map<String, String> texts(JsonNode table) {
    Map<String, String> texts = new HashMap<>();
    table.properties().forEach(entry -> texts.put(entry.getKey(), entry.getValue().asText()));
    return texts;
  }
}
