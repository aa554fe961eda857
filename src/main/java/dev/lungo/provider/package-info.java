/**
 * Models behind an HTTP endpoint: setting one up, switching between them, retries and cost. Start
 * reading at {@link dev.lungo.provider.Providers}.
 */
@NullMarked
package dev.lungo.provider;

import org.jspecify.annotations.NullMarked;
