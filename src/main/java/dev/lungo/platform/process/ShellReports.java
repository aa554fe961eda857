package dev.lungo.platform.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Separates a shell's own reports, such as an exit status, from the output of its command. Both use
 * one pipe, which keeps them in order. A report is the byte 30, a random token, some text and a
 * NUL.
 */
public final class ShellReports extends OutputStream {
  private static final int LONGEST = 1 << 18;

  private final byte[] opening;
  private final Supplier<OutputStream> printed;
  private final Consumer<String> reported;
  private final ByteArrayOutputStream report = new ByteArrayOutputStream();
  private int matched;

  public ShellReports(String token, Supplier<OutputStream> printed, Consumer<String> reported) {
    this.opening = ("\036" + token).getBytes(UTF_8);
    this.printed = printed;
    this.reported = reported;
  }

  @Override
  public void write(int one) throws IOException {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    int end = offset + length;
    int at = offset;
    while (at < end) {
      if (matched == opening.length) {
        extendReport(bytes[at++]);
      } else if (bytes[at] == opening[matched]) {
        matched++;
        at++;
      } else if (matched > 0) {
        printed.get().write(opening, 0, matched);
        matched = 0;
      } else {
        int start = at;
        while (at < end && bytes[at] != opening[0]) {
          at++;
        }
        printed.get().write(bytes, start, at - start);
      }
    }
  }

  private void extendReport(byte next) {
    if (next != 0 && report.size() < LONGEST) {
      report.write(next);
    } else {
      reported.accept(report.toString(UTF_8));
      report.reset();
      matched = 0;
    }
  }
}
