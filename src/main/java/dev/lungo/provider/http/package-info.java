/**
 * The HTTP connection to an endpoint, with proxies, certificates and the errors that servers send.
 */
@NullMarked
package dev.lungo.provider.http;

import org.jspecify.annotations.NullMarked;
