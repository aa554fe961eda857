package dev.lungo.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a GGUF model of one megabyte, so that a real llama-server has something to serve. A token
 * is a byte, and the model writes random lower-case letters without end.
 */
final class TinyModel {
  private static final int WIDTH = 128;
  private static final int HIDDEN = 256;
  private static final List<String> SPECIAL = List.of("<unk>", "<s>", "<|im_end|>");
  private static final int TOKENS = SPECIAL.size() + 256;
  private static final int ALIGNMENT = 32;

  private static final int UINT32 = 4;
  private static final int INT32 = 5;
  private static final int FLOAT32 = 6;
  private static final int STRING = 8;
  private static final int ARRAY = 9;

  private static final String TEMPLATE =
      """
      {% if tools %}<|im_start|>system
      <tools>{% for tool in tools %}{{ tool | tojson }}{% endfor %}</tools><|im_end|>
      {% endif %}{% for message in messages %}<|im_start|>{{ message.role }}
      {{ message.content or '' }}{% for call in message.tool_calls or [] %}<tool_call>
      {"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
      </tool_call>{% endfor %}<|im_end|>
      {% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
      {% endif %}""";

  private final ByteBuffer facts = buffer();
  private final ByteBuffer index = buffer();
  private final ByteBuffer weights = buffer();
  private int factCount;
  private int tensorCount;

  private TinyModel() {}

  static Path write(Path file) throws IOException {
    TinyModel model = new TinyModel();
    model.describe();
    model.fill();
    ByteBuffer all = buffer().put("GGUF".getBytes(UTF_8)).putInt(3);
    all.putLong(model.tensorCount)
        .putLong(model.factCount)
        .put(model.facts.flip())
        .put(model.index.flip());
    all.put(new byte[Math.floorMod(-all.position(), ALIGNMENT)]).put(model.weights.flip());
    byte[] bytes = new byte[all.flip().limit()];
    all.get(bytes);
    return Files.write(file, bytes);
  }

  private void describe() {
    text(fact("general.architecture", STRING), "llama");
    fact("llama.context_length", UINT32).putInt(65536);
    fact("llama.embedding_length", UINT32).putInt(WIDTH);
    fact("llama.feed_forward_length", UINT32).putInt(HIDDEN);
    fact("llama.block_count", UINT32).putInt(1);
    fact("llama.attention.head_count", UINT32).putInt(2);
    fact("llama.attention.layer_norm_rms_epsilon", FLOAT32).putFloat(1e-5f);
    text(fact("tokenizer.ggml.model", STRING), "llama");
    text(fact("tokenizer.chat_template", STRING), TEMPLATE);
    fact("tokenizer.ggml.eos_token_id", UINT32).putInt(2);
    fact("tokenizer.ggml.tokens", ARRAY).putInt(STRING).putLong(TOKENS);
    SPECIAL.forEach(token -> text(facts, token));
    IntStream.range(0, 256).forEach(value -> text(facts, "<0x%02X>".formatted(value)));
    // The types are unknown, control, control, and then byte.
    fact("tokenizer.ggml.token_type", ARRAY)
        .putInt(INT32)
        .putLong(TOKENS)
        .putInt(2)
        .putInt(3)
        .putInt(3);
    IntStream.range(0, 256).forEach(value -> facts.putInt(6));
  }

  /** The layers add nothing, so the hidden state stays all ones and only letters score. */
  private void fill() {
    tensor("token_embd", WIDTH, TOKENS, row -> 1);
    tensor(
        "output",
        WIDTH,
        TOKENS,
        row -> row - SPECIAL.size() >= 'a' && row - SPECIAL.size() <= 'z' ? 0.2 : 0);
    Stream.of("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm")
        .forEach(name -> tensor(name, WIDTH, 1, row -> 1));
    Stream.of("q", "k", "v", "output")
        .forEach(name -> tensor("blk.0.attn_" + name, WIDTH, WIDTH, row -> 0));
    Stream.of("gate", "up").forEach(name -> tensor("blk.0.ffn_" + name, WIDTH, HIDDEN, row -> 0));
    tensor("blk.0.ffn_down", HIDDEN, WIDTH, row -> 0);
  }

  private ByteBuffer fact(String name, int type) {
    factCount++;
    return text(facts, name).putInt(type);
  }

  private void tensor(String name, int columns, int rows, IntToDoubleFunction valueOfRow) {
    tensorCount++;
    text(index, name + ".weight")
        .putInt(2)
        .putLong(columns)
        .putLong(rows)
        .putInt(0)
        .putLong(weights.position());
    for (int at = 0; at < rows * columns; at++) {
      weights.putFloat((float) valueOfRow.applyAsDouble(at / columns));
    }
  }

  private static ByteBuffer text(ByteBuffer into, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return into.putLong(bytes.length).put(bytes);
  }

  private static ByteBuffer buffer() {
    return ByteBuffer.allocate(2 << 20).order(ByteOrder.LITTLE_ENDIAN);
  }
}
