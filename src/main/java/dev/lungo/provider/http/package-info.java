/**
 * The HTTP connection to an endpoint: proxies, certificates, cancellation, server-sent events, and
 * the classification of failed requests.
 */
@NullMarked
package dev.lungo.provider.http;

import org.jspecify.annotations.NullMarked;
