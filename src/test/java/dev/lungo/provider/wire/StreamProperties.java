package dev.lungo.provider.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.model.ModelException;
import dev.lungo.provider.FakeEndpoint;
import dev.lungo.provider.LeakedTextTest;
import dev.lungo.provider.ProvidersTest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class StreamProperties {

  @Provide
  Arbitrary<String> fixtures() {
    return Arbitraries.of(
        Stream.concat(ProvidersTest.presets(), Stream.of("responses", "messages")).toList());
  }

  @Provide
  Arbitrary<String> prose() {
    return Arbitraries.of(
            "<think>",
            "</think>",
            "<",
            "<tool_",
            "call>",
            "`",
            "```",
            "\n",
            " ",
            "a.",
            "> ",
            "é😀",
            LeakedTextTest.HERMES,
            LeakedTextTest.QWEN)
        .list()
        .ofMaxSize(10)
        .map(parts -> String.join("", parts));
  }

  @Property(tries = 400, seed = "1")
  void aStreamReadsTheSameHoweverItsBytesAreSplit(
      @ForAll("fixtures") String name,
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 60) int most)
      throws Exception {
    byte[] bytes = FakeEndpoint.fixture(name).getBytes(UTF_8);
    Random random = new Random(seed);
    InputStream split =
        new ByteArrayInputStream(bytes) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            return super.read(into, offset, Math.min(length, 1 + random.nextInt(most)));
          }
        };

    SampleStreams.Read whole = SampleStreams.read(new ByteArrayInputStream(bytes), name);
    assertThat(whole.calls()).hasSize(2);
    assertThat(SampleStreams.read(split, name))
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*\\.id")
        .isEqualTo(whole);
  }

  @Property(tries = 400, seed = "2")
  void aStreamThatIsCutAnywhereFailsOrLacksNoCall(
      @ForAll("fixtures") String name, @ForAll @IntRange(max = 1000) int thousandths)
      throws Exception {
    byte[] bytes = FakeEndpoint.fixture(name).getBytes(UTF_8);
    SampleStreams.Read cut;
    try {
      cut =
          SampleStreams.read(
              new ByteArrayInputStream(bytes, 0, bytes.length * thousandths / 1000), name);
    } catch (IOException | ModelException noticed) {
      return;
    }

    assertThat(cut.calls())
        .isEqualTo(SampleStreams.read(new ByteArrayInputStream(bytes), name).calls());
  }

  @Property(tries = 600, seed = "3")
  void textMeansTheSameHoweverItIsChunked(
      @ForAll("prose") String text, @ForAll @IntRange(min = 1, max = 12) int piece)
      throws Exception {
    SampleStreams.Read whole = SampleStreams.text(text, 10_000);
    SampleStreams.Read chunked = SampleStreams.text(text, piece);

    assertThat(chunked.reply().text()).isEqualTo(whole.reply().text());
    assertThat(chunked.calls()).isEqualTo(whole.calls());
    assertThat(chunked.shown()).contains(chunked.reply().text());
  }
}
