package dev.lungo.evaluation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an agent did on one task, in a form that is the same for every agent.
 *
 * @param cost in US dollars; null if no price is known
 * @param error why the agent ended other than in success; else empty
 * @param transcript the raw record, one JSON object a line
 */
record AgentTrace(
    ProcessResult process,
    String model,
    List<TracedStep> steps,
    @Nullable Double cost,
    String answer,
    String error,
    String transcript) {

  /** One reply of the model, with those of its calls that got a result. */
  record TracedStep(
      long inputTokens, long outputTokens, long cachedTokens, List<TracedCall> calls) {}

  record TracedCall(String tool, String arguments, String result) {}
}
