/**
 * Keeps secrets from the model and the transcript. {@link dev.lungo.safety.secret.Secrets} explains
 * how.
 */
@NullMarked
package dev.lungo.safety.secret;

import org.jspecify.annotations.NullMarked;
