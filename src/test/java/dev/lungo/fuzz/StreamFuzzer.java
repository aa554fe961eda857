package dev.lungo.fuzz;

import dev.lungo.conversation.ToolCall;
import dev.lungo.model.ModelException;
import dev.lungo.provider.wire.SampleStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;

/** A Jazzer target: any bytes, in either wire format, give a usable reply or a plain failure. */
public final class StreamFuzzer {
  private StreamFuzzer() {}

  public static void fuzzerTestOneInput(byte[] stream) throws InterruptedException {
    for (boolean responses : List.of(false, true)) {
      try {
        List<ToolCall> calls =
            SampleStreams.read(new ByteArrayInputStream(stream), responses).reply().calls();
        if (calls.stream().map(ToolCall::id).filter(id -> !id.isEmpty()).distinct().count()
            < calls.size()) {
          throw new AssertionError("Calls lack ids of their own: " + calls);
        }
      } catch (IOException | ModelException reported) {
        // The user is told.
      }
    }
  }
}
