package dev.lungo.evaluation;

import java.io.IOException;

/** A way to run an agent on the task that is laid out. */
interface AgentDriver {
  AgentTrace run(String prompt, ScratchProject scratch) throws IOException, InterruptedException;
}
