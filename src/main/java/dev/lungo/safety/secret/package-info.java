/**
 * Keeps secrets from the model and the transcript. {@link dev.lungo.safety.secret.SecretStore}
 * learns their values, and every text on its way into the conversation is masked with them.
 */
@NullMarked
package dev.lungo.safety.secret;

import org.jspecify.annotations.NullMarked;
