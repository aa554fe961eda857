package dev.lungo.platform.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.ToolException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TextFileTest {

  @Provide
  Arbitrary<String> charsets() {
    return Arbitraries.of("UTF-8", "UTF-16LE", "UTF-16BE", "GBK", "Shift_JIS", "windows-1252");
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of("a", "b", " ", "\n", "\r\n", "é", "中", "表", "😀", "😁", "$1", "\\")
        .list()
        .ofMaxSize(12)
        .map(parts -> String.join("", parts));
  }

  @Property(tries = 2000, seed = "1")
  void aSpliceChangesTheTextAsAskedAndNoByteOutsideIt(
      @ForAll("charsets") String name,
      @ForAll boolean bom,
      @ForAll("texts") String before,
      @ForAll("texts") String old,
      @ForAll("texts") String after,
      @ForAll("texts") String now)
      throws ToolException {
    Charset charset = Charset.forName(name);
    String mark = bom && name.startsWith("UTF") ? "\uFEFF" : "";
    byte[] head = (mark + before).getBytes(charset);
    byte[] tail = after.getBytes(charset);
    TextFile file = TextFile.of((mark + before + old + after).getBytes(charset), charset);
    String start = TextFile.of(head, charset).text();
    String end = TextFile.of(tail, charset).text();
    String replacement = TextFile.of(now.getBytes(charset), charset).text();

    TextFile edited =
        file.splice(
            List.of(
                new TextFile.Splice(
                    start.length(), file.text().length() - end.length(), replacement)));

    assertThat(edited.text()).isEqualTo(start + replacement + end);
    byte[] bytes = edited.bytes();
    assertThat(Arrays.copyOf(bytes, head.length)).isEqualTo(head);
    assertThat(Arrays.copyOfRange(bytes, bytes.length - tail.length, bytes.length)).isEqualTo(tail);
  }

  @Property(tries = 2000, seed = "1")
  void anEditAmongAnyBytesLeavesThemAlone(@ForAll byte[] before, @ForAll byte[] after)
      throws Exception {
    TextFile file = TextFile.of(join(before, "\n\n\n\nold word\n", after));
    int at = file.text().indexOf("old word");
    assertThat(file.splice(List.of(new TextFile.Splice(at, at + 3, "newer"))).bytes())
        .isEqualTo(join(before, "\n\n\n\nnewer word\n", after));
  }

  private static byte[] join(byte[] before, String middle, byte[] after) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write('#');
    out.write(before);
    out.write(middle.getBytes(UTF_8));
    out.write(after);
    return out.toByteArray();
  }
}
