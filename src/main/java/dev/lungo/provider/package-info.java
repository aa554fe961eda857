/**
 * Asks OpenAI-compatible endpoints. A {@link dev.lungo.provider.Client} stacks three models: one
 * retries, one adapts to what the server refuses, and one speaks Chat Completions or Responses. How
 * servers differ is data, in {@code Preset}, {@code Quirk} and {@code Fault}.
 */
@NullMarked
package dev.lungo.provider;

import org.jspecify.annotations.NullMarked;
