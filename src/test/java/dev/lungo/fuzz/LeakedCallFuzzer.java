package dev.lungo.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.provider.wire.SampleStreams;

/** A Jazzer target: chunking changes nothing, and no text inside a fence becomes a call. */
public final class LeakedCallFuzzer {
  private LeakedCallFuzzer() {}

  public static void fuzzerTestOneInput(byte[] bytes) throws Exception {
    String text = new String(bytes, UTF_8);
    SampleStreams.Read whole = SampleStreams.text(text, text.length() + 1);
    SampleStreams.Read chunked = SampleStreams.text(text, 1 + bytes.length % 7);
    if (!whole.calls().equals(chunked.calls())
        || !whole.reply().text().equals(chunked.reply().text())) {
      throw new AssertionError("Chunking matters.");
    }
    if (!text.contains("````") && !SampleStreams.text("````\n" + text, 50).calls().isEmpty()) {
      throw new AssertionError("A quoted call ran.");
    }
  }
}
