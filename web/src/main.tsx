import { render } from 'preact';
import 'uplot/dist/uPlot.min.css';
import { App } from './app/App';
import { startPreferences } from './lib/preferences';
import { startRouter } from './lib/router';
import './styles/index.css';

startPreferences();
startRouter();
render(<App />, document.body.appendChild(document.createElement('div')));
