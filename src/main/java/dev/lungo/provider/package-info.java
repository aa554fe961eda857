/** Asks OpenAI-compatible endpoints: their wire formats, quirks, faults and cost. */
@NullMarked
package dev.lungo.provider;

import org.jspecify.annotations.NullMarked;
