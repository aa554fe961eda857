/**
 * Keeps secrets from the model and the transcript. The {@link dev.lungo.secret.Vault} learns their
 * values, and every text on its way into the conversation is masked with them.
 */
@NullMarked
package dev.lungo.safety.secret;

import org.jspecify.annotations.NullMarked;
