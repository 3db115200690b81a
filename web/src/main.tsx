import { render } from 'preact';
import './styles/base.css';

render(<h1>ssdlab</h1>, document.body);
