package dev.lungo.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.conversation.UsageException;
import org.junit.jupiter.api.Test;

/** An endpoint that offers one model needs no {@code --model}. */
class OnlyModelTest extends AtAnEndpoint {
  @Test
  void theOnlyModelIsUsed() {
    server.page("/v1/models", "{'data':[{'id':'small.gguf'}]}");
    assertThat(run("model", "")).isEqualTo(done());
    assertThat(server.last().at("/model").asText()).isEqualTo("small.gguf");
  }

  @Test
  void itCountsOnceThoughLlamaServerListsItInTwoForms() {
    server.page(
        "/v1/models",
        "{'models':[{'name':'small.gguf'}],'data':[{'id':'small.gguf','meta':{'n_ctx':8192}}]}");
    assertThat(run("model", "")).isEqualTo(done());
  }

  @Test
  void severalAreNamedAndNoneIsGuessed() {
    server.page("/v1/models", "{'data':[{'id':'small'},{'id':'large'}]}");
    assertThatThrownBy(() -> run("model", ""))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("--model", "large, small");
    assertThat(server.posts).isEmpty();
  }

  @Test
  void aServerThatDoesNotAnswerIsNamedAsTheCause() {
    server.close();
    assertThatThrownBy(() -> run("model", ""))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("--model", "127.0.0.1:" + server.port());
  }

  @Test
  void aModelThatIsNamedWins() {
    server.page("/v1/models", "{'data':[{'id':'small'}]}");
    assertThat(run("model", "mine")).isEqualTo(done());
    assertThat(server.last().at("/model").asText()).isEqualTo("mine");
  }
}
