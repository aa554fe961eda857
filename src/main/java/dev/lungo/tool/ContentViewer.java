package dev.lungo.tool;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import java.io.IOException;

/** Turns bytes that a tool has fetched, whether text, a PDF or an image, into its result. */
@FunctionalInterface
public interface ContentViewer {
  ToolOutput show(byte[] bytes, Cancellation cancellation)
      throws ToolException, IOException, InterruptedException;
}
